"""Our BibTeX goes through the real BibTeX and LaTeX."""

import re
import shutil
import subprocess

import pytest

import biblift
from tests.invented import author, crossref
from tests.support import EXAMPLES

TITLES = [
    'Gödel & Erdős: 100% of $5, #1_a ~b ^c {d \\e "f" <g> |h|',
    "Bjørn's Straße — ¿Łódź? «Ça» ½ ± 3° § α ≤ β → ∞",
    "An iOS App for DNA: $O(n^{2/3})$",
]
NAMES = ["Åsa van der Berg", "Wen-tau Žižek", "Søren O'Neil"]
DOCUMENT = r"""\documentclass{article}\usepackage[T1]{fontenc}\usepackage{amssymb}
\begin{document}\nocite{*}\bibliographystyle{plain}\bibliography{works}\end{document}"""


@pytest.mark.skipif(not shutil.which("latex"), reason="needs LaTeX and BibTeX")
def test_a_list_compiles(tmp_path):
    kinds = ["journal-article", "proceedings-article", "book", "book-chapter", "report", "dataset"]
    records = [
        crossref(f"a_{n}(1)<2>", author(NAMES[n % 3], 1), title=[TITLES[n % 3]], type=kind)
        for n, kind in enumerate(kinds)
    ]
    report = biblift.export([*records, EXAMPLES], tmp_path / "works.bib")
    (tmp_path / "list.tex").write_text(DOCUMENT)
    latex = ["latex", "-interaction=nonstopmode", "-halt-on-error", "list"]
    for command in (latex, ["bibtex", "list"], latex):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    printed = (tmp_path / "list.bbl").read_text()
    assert len(re.findall(r"\\bibitem", printed)) == report.exported == len(records) + 4
    assert "{iOS} app for {DNA:}" in " ".join(printed.split())
    assert "Missing character" not in (tmp_path / "list.log").read_text(errors="replace")
