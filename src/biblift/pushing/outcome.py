"""What a push did."""

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class Pushed:
    """The result of a push; of a dry run, what a push would do. Counts are of triples."""

    triples: int = 0
    """The size of the graph that was built from the input."""
    added: int = 0
    deleted: int = 0
    held_back: int = 0
    """Deletions that wait for `allow_deletes`."""
    bytes_sent: int = 0
    messages: list[str] = field(default_factory=list)
    """What else the user should know, such as why deletions were held back."""
