"""A mapped record becomes a version, and the newest version of a record replaces the others."""

from hashlib import sha256
from operator import itemgetter

from msgspec import msgpack

from biblift.mapping.lifting import Lifted
from biblift.merging.recency import Recency, recency
from biblift.model.institutions import Affiliation
from biblift.model.people import Creator
from biblift.model.works import (
    OWN,
    SELF,
    VOLUME_EDITORS,
    Conflict,
    Facts,
    Note,
    Origin,
    Reference,
    Version,
)
from biblift.ontology import PARTS
from biblift.rdf.terms import Description, key_of, text_of

MOST_SHOWN = 8
LONGEST_SHOWN = 300

_CREATOR_KEYS = frozenset(
    f"lift:{name}"
    for name in ("authorOf", "editorOf", "position", "name", "group", "orcid", "authorId")
)
_REFERENCE_KEYS = [f"lift:{name}" for name in Reference.__struct_fields__]
_FIRST = itemgetter(0)


def version_of(source: str, lifted: Lifted, origin: Origin) -> Version | None:
    """Gather a record's subjects around its work; None if the record has no id."""
    subjects, stamp, skipped, _ = lifted
    notes: list[Note] = [*lifted.notes]
    work = handle = None
    authors: list[tuple[int, str, Facts]] = []
    editors: list[tuple[int, str, Facts]] = []
    affiliations: dict[str, dict[Affiliation, None]] = {}
    references: list[tuple[int, str, Facts]] = []
    others: dict[str, Facts] = {}
    for subject, facts in subjects.items():
        if "lift:authorOf" in facts:
            authors.append((_position(facts), subject, facts))
        elif "lift:affiliationOf" in facts:
            if name := facts.get("lift:name") or facts.get("lift:ror"):
                held = affiliations.setdefault(f"<{facts['lift:affiliationOf']}>", {})
                held[_affiliation(name, facts)] = None
        elif "lift:referenceOf" in facts:
            references.append((_position(facts), subject, facts))
        elif "lift:editorOf" in facts:
            editors.append((_position(facts), subject, facts))
        elif work is None and "lift:id" in facts:
            work, handle = facts, subject
        else:
            others[subject] = facts
    if work is None or handle is None:
        return None

    iri = handle[1:-1]
    creators = (
        _creators(source, authors, "lift:authorOf", iri, affiliations, notes) if authors else []
    )
    edited = False
    if editors and work.get("rdf:type", [None])[0] in PARTS:
        if named := _creators(source, editors, "lift:editorOf", iri, affiliations, notes):
            work[VOLUME_EDITORS] = [each.name for each in named]
    elif editors and not creators:
        creators = _creators(source, editors, "lift:editorOf", iri, affiliations, notes)
        edited = bool(creators)
    nodes = _further_nodes(handle, work, others) if others else None
    references.sort(key=_FIRST)
    cited = [Reference(*map(facts.get, _REFERENCE_KEYS)) for _, _, facts in references]
    identity = work.pop("lift:id")
    key = work.get("lift:doi") or f"{source}/{identity}"
    return Version(
        key,
        source,
        identity,
        stamp,
        work,
        creators,
        [origin],
        edited,
        skipped,
        tuple(notes),
        nodes,
        tuple(cited),
    )


def _affiliation(name: str, facts: Facts) -> Affiliation:
    get = facts.get
    place = get("lift:country"), get("lift:state"), get("lift:city")
    parents, aliases = tuple(get("lift:parent", ())), tuple(get("lift:alias", ()))
    return Affiliation(name, get("lift:ror"), *place, parents, aliases)


def _position(facts: Facts) -> int:
    try:
        return int(facts["lift:position"])
    except (KeyError, ValueError):
        return 0


def _creators(
    source: str,
    listed: list[tuple[int, str, Facts]],
    key: str,
    work: str,
    affiliations: dict[str, dict[Affiliation, None]],
    notes: list[Note],
) -> list[Creator]:
    """`key` ties a creator to the IRI `work`."""
    listed.sort(key=_FIRST)
    creators = []
    for position, subject, facts in listed:
        if facts[key] != work:
            notes.append((f"a creator whose {key} is not the work was left out", facts[key]))
            continue
        name = facts.get("lift:name")
        if name is None:
            notes.append(("a creator without a name was left out", f"position {position + 1}"))
            continue
        creator = Creator(name)
        if subject in affiliations:
            creator.affiliations = tuple(affiliations[subject])
        if "lift:group" in facts:
            creator.group = True
            facts.pop("schema:familyName", None)
        else:
            creator.orcid = facts.get("lift:orcid")
            if "lift:authorId" in facts:
                creator.ids = (f"{source}/{facts['lift:authorId']}",)
        if not _CREATOR_KEYS.issuperset(facts):
            creator.statements = _statements(facts) or None
        creators.append(creator)
    return creators


def _statements(facts: Facts) -> Facts:
    return {key: terms for key, terms in facts.items() if not key.startswith("lift:")}


def _further_nodes(handle: str, work: Facts, others: dict[str, Facts]) -> Description:
    """The other subjects, with those that the work owns named relative to it."""
    stem = f"{handle[:-1]}#"
    renamed = {handle: SELF}
    for subject in others:
        if subject.startswith(stem):
            renamed[subject] = OWN + subject[len(stem) :]
        elif subject[0] == "_":
            # A blank node could not be deleted from a remote store, so it gets a name.
            renamed[subject] = f"{OWN}n{sha256(subject.encode()).hexdigest()[:12]}>"
    nodes = {renamed.get(subject, subject): _statements(facts) for subject, facts in others.items()}
    for facts in (work, *nodes.values()):
        for key, terms in _statements(facts).items():
            # What the work says of itself, such as its provenance, is about the record's own IRI.
            facts[key] = [t if facts is work and t == handle else renamed.get(t, t) for t in terms]
    return {subject: node for subject, node in nodes.items() if node}


def standing(version: Version, file: Recency | None = None) -> tuple[object, ...]:
    """Greater is better: a complete version, then the newer, then the fuller, then by content.

    Of undated versions, the newer is that from the newer `file`.
    """
    facts = version.facts
    size = len(version.creators) + sum(
        1 if isinstance(values, str) else len(values) for values in facts.values()
    )
    size += sum(
        bool(each.orcid) + len(each.ids) + len(each.affiliations) for each in version.creators
    )
    content = (facts, version.creators, version.edited, version.skipped, version.nodes)
    return (
        "dblp:title" in facts,
        "lift:creatorsCut" not in facts,
        version.stamp,
        file,
        size,
        sha256(msgpack.encode((version.id, content))).digest(),
    )


def ranked(versions: list[Version]) -> list[Version]:
    """The versions of one record, the best first."""
    latest = max(each.saved for each in versions)

    def key(each: Version) -> tuple[object, ...]:
        file = None if each.stamp else recency(each.origins[0].file, each.saved, latest)
        return standing(each, file)

    return sorted(versions, key=key, reverse=True)


def newest(versions: list[Version]) -> list[Version]:
    """The best version of each record, which takes over the origins of those it replaces."""
    if len(versions) == 1:
        return versions
    records: dict[str, list[Version]] = {}
    for version in versions:
        records.setdefault(version.record, []).append(version)
    winners = []
    for own in records.values():
        winner, *replaced = ranked(own) if len(own) > 1 else own
        if replaced and not winner.stamp:
            winner.conflict = _conflict([winner, *replaced])
        winner.origins += [origin for each in replaced for origin in each.origins]
        winners.append(winner)
    return sorted(winners, key=standing, reverse=True) if len(winners) > 1 else winners


def _conflict(versions: list[Version]) -> Conflict | None:
    """What undated versions of a record disagree on, and what each says, the winner first."""
    said = [_said(each) for each in versions]
    keys = dict.fromkeys(key for each in said for key in each)
    differing = [key for key in keys if len({each.get(key) for each in said}) > 1]
    if not differing:
        return None
    lines: dict[str, str] = {}
    for version, values in zip(versions, said, strict=True):
        text = "; ".join(
            f"{key.rpartition(':')[2]}: {values.get(key, 'none')[:LONGEST_SHOWN]}"
            for key in differing[:MOST_SHOWN]
        )
        fate = "lost" if lines else "used"
        lines.setdefault(text, f"{fate}: {text} ({version.source}, {version.origins[0]})")
    outcome = "\n".join(list(lines.values())[:MOST_SHOWN])
    return Conflict("undated versions of a record", " | ".join(lines)[:1000], outcome)


def _said(version: Version) -> dict[str, str]:
    said = {key: shown(key, value) for key, value in version.facts.items()}
    if version.creators:
        said["creators"] = ", ".join(
            " ".join(
                [
                    each.name,
                    *filter(None, [each.orcid]),
                    *(f"({a.name})" for a in each.affiliations),
                ]
            )
            for each in version.creators
        )
    return said


def shown(key: str, value: str | list[str]) -> str:
    """A fact's value as people read it."""
    if isinstance(value, str):
        return value
    if key.startswith("lift:"):
        return ", ".join(value)
    return ", ".join(
        key_of(text_of(term)).strip("<>") if term[0] == "<" else text_of(term) for term in value
    )
