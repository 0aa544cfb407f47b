"""Evidence against a pair, which leaves it to the user whatever its score."""

from biblift.ontology import ARTICLE, DATA, INFORMAL, REPORT, WEB_PAGE, WHOLES
from biblift.resolving.works import places, titles
from biblift.resolving.works.sketches import Profile, Sketch
from biblift.resolving.works.vocabulary import vocabulary

_UNBOUND = (REPORT, WEB_PAGE, DATA)
"""No venue tells the works of these kinds apart, and they often come in series."""
_NOTICES = frozenset({"erratum", "retraction", "expression of concern"})
_PRESENTED = frozenset({"abstract", "poster"})
_OPENING = 12


def objection(one: Sketch, other: Sketch) -> str | None:
    """Why two works may well be two, although no obstacle parts them."""
    if places.years_between(one, other) > places.LONGEST_WAIT:
        return "they are years apart, as a reprint is"
    shared = Profile(one).shared_names(Profile(other))
    if shared and _fill_same_pages(one, other):
        return None
    if one.names and other.names and not shared:
        return "they have no creator in common"
    checks = _on_kinds, _on_titles, _on_places, _on_copies
    return next(filter(None, (check(one, other) for check in checks)), None)


def _start_together(one: Sketch, other: Sketch) -> bool:
    """Many papers start on page 1."""
    return bool(places.same_pages(one, other)) and places.page_range(one.pages).start > 1


def _fill_same_pages(one: Sketch, other: Sketch) -> bool:
    """Two works by one author do not, though two abstracts may share a page."""
    if not _start_together(one, other) or places.other_issue(one, other):
        return False
    pages, others = places.page_range(one.pages), places.page_range(other.pages)
    if pages.start != others.start and not places.same_number(one.volume, other.volume):
        return False
    if notices := titles.is_notice(one.title) + titles.is_notice(other.title):
        # "Erratum to: …" may bear the pages of the article that it corrects.
        return notices == 2 or Profile(one).title[:_OPENING] == Profile(other).title[:_OPENING]
    return max(len(pages), len(others)) > 1


def _on_kinds(one: Sketch, other: Sketch) -> str | None:
    forms = {each.form or each.kind for each in (one, other)} - {INFORMAL}
    if len(forms) > 1 and (one.form or other.form):
        return "they are different kinds of work"
    genres = {one.genre, other.genre}
    if len(genres) > 1 and not places.same_pages(one, other):
        if genres & _NOTICES and not titles.is_notice(one.title):
            return "one is a notice on a work"
        if genres & _PRESENTED and not places.same_venue(one, other):
            return "one is an abstract or a poster"
    return None


def _on_titles(one: Sketch, other: Sketch) -> str | None:
    if one.title.lower() == other.title.lower():
        return None
    if titles.is_notice(one.title) != titles.is_notice(other.title):
        return "one may be a notice or a comment on a work"
    if titles.one_is_companion(one.title, other.title):
        return "one title is that of a summary, a supplement or the like"
    subtitles = not _is_unbound(one) and not _is_unbound(other)
    if not titles.worded_alike(one.title, other.title, subtitles=subtitles):
        return "a word of the title is replaced or added"
    return None


def _is_unbound(sketch: Sketch) -> bool:
    return sketch.form in _UNBOUND or sketch.kind in _UNBOUND


def _on_places(one: Sketch, other: Sketch) -> str | None:
    pages = places.same_pages(one, other)
    journals = one.kind == other.kind == ARTICLE
    venue = (places.same_journal if journals else places.same_venue)(one, other)
    if venue is False and not _same_volume_or_start(one, other):
        return f"they name different {'journals' if journals else 'venues'}"
    if venue is None and one.venues and other.venues and places.years_between(one, other):
        return "they are of different years, and may be in different venues"
    spans = places.page_range(one.pages), places.page_range(other.pages)
    if places.other_issue(one, other) and not (pages and spans[0] == spans[1]):
        return "they are in different volumes or issues"
    # An article's one number may be its place in the journal, and no page.
    if pages is False and not (journals and min(map(len, spans)) == 1):
        return "they are on different pages"
    is_located = pages or places.same_number(one.issue, other.issue) or (venue and not journals)
    if not is_located and Profile(one).title in vocabulary().generic:
        return "many works have this title, and no issue or page is known of both"
    return None


def _same_volume_or_start(one: Sketch, other: Sketch) -> bool:
    """A journal that is renamed or translated keeps its volumes and pages."""
    return _start_together(one, other) or bool(places.same_number(one.volume, other.volume))


def _on_copies(one: Sketch, other: Sketch) -> str | None:
    """What tells editions, yearly reports and web pages apart."""
    is_whole = one.kind in WHOLES or other.kind in WHOLES
    if one.isbns and other.isbns:
        if not set(one.isbns).isdisjoint(other.isbns):
            return None
        if is_whole or not places.same_venue(one, other):
            return "they have different ISBNs"
    if places.years_between(one, other) and (is_whole or _is_unbound(one) or _is_unbound(other)):
        return "they are of different years"
    if one.address and other.address:
        if one.address == other.address:
            return None
        if _has_one_address(one, other):
            return "they have different addresses"
    if one.year and other.year:
        return None
    if (places.number_in(one.edition) > 1) != (places.number_in(other.edition) > 1):
        return "only one is known to be a later edition"
    if not (one.names and other.names) and not places.same_pages(one, other):
        return "neither creators nor a year bear the title out"
    return None


def _has_one_address(one: Sketch, other: Sketch) -> bool:
    """A paper is on many sites, but seldom twice on one."""
    if _is_unbound(one) or _is_unbound(other) or not (one.names and other.names):
        return True
    same_site = one.address.partition("/")[0] == other.address.partition("/")[0]
    return same_site and not _same_volume_or_start(one, other)
