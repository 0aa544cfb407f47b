"""The user's `same` and `different`, found by the things that they name."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from biblift.merging.corrections import Named, Verdict


class Member(NamedTuple):
    """One of the things that a verdict names."""

    verdict: int
    place: int
    same: bool


class Verdicts:
    """A kind tells by which handle each member is found, and asks with the handles of its items."""

    def __init__(self, verdicts: Sequence[Verdict], handle: Callable[[Named], str]) -> None:
        self._verdicts = verdicts
        self.members: dict[str, list[Member]] = {}
        for number, verdict in enumerate(verdicts):
            for place, named in enumerate(verdict.members):
                member = Member(number, place, verdict.same)
                self.members.setdefault(handle(named), []).append(member)

    def __bool__(self) -> bool:
        return bool(self._verdicts)

    def named(self, member: Member) -> Named:
        return self._verdicts[member.verdict].members[member.place]

    def naming(self, handles: Iterable[str], matched: set[str]) -> tuple[Member, ...]:
        """The members that an item is. `matched` learns which entries have met something.

        If a verdict names it twice, the earlier handle counts.
        """
        found: dict[int, Member] = {}
        for handle in handles if self.members else ():
            for member in self.members.get(handle, ()):
                found.setdefault(member.verdict, member)
                matched.add(self.named(member).unmatched)
        return tuple(sorted(found.values()))


def answer_on(one: Iterable[Member], other: Iterable[Member]) -> bool | None:
    """Whether the user calls two things the same; None if no verdict names both."""
    places = {each.verdict: each.place for each in one}
    answers = [each.same for each in other if places.get(each.verdict, each.place) != each.place]
    return all(answers) if answers else None
