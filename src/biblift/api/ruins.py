"""Files that were passed over, but may be what a failed download left of records or RDF."""

from biblift.pipeline.report import Report
from biblift.reading.items import SUSPECT


def possible_ruins(report: Report) -> list[str]:
    """A sentence about each file that the reader suspects."""
    ruins = []
    for finding in report.to_json()["findings"]:
        if finding["cause"].endswith(SUSPECT):
            cause, examples = finding["cause"].removesuffix(SUSPECT), finding["examples"]
            ruins += [f"{example['about']} was passed over ({cause})" for example in examples]
            if finding["count"] > len(examples):
                ruins.append(f"{finding['count']:,} files were passed over ({cause})")
    return ruins
