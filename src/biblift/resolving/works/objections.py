"""Evidence against a pair, which leaves it to the user whatever its score."""

from biblift.ontology import ARTICLE, DATA, INFORMAL, REPORT, WEB_PAGE, WHOLES
from biblift.resolving.works import places, titles
from biblift.resolving.works.sketches import PREPRINT, Profile, Sketch

_UNBOUND = (REPORT, WEB_PAGE, DATA)
"""No venue tells the works of these kinds apart, and they often come in series."""
_BY_ANOTHER_NAME = frozenset({"erratum", "retraction", "expression of concern"})
_PRESENTED = frozenset({"abstract", "poster"})


def objection(one: Sketch, other: Sketch) -> str | None:
    """Why two works may well be two, although no obstacle parts them."""
    shared = Profile(one).shared_names(Profile(other))
    if shared and _fill_same_pages(one, other):
        return None
    if one.names and other.names and not shared:
        return "they have no creator in common"
    return _on_kinds(one, other) or _on_titles(one, other) or _on_places(one, other)


def _fill_same_pages(one: Sketch, other: Sketch) -> bool:
    """Many papers start on page 1, and abstracts share a page."""
    pages, others = places.page_range(one.pages), places.page_range(other.pages)
    if not 1 < pages.start == others.start or places.other_issue(one, other):
        return False
    notices = titles.is_notice(one.title) + titles.is_notice(other.title)
    # An erratum may bear the pages of the article that it corrects.
    return notices == 2 or (not notices and max(len(pages), len(others)) > 1)


def _on_kinds(one: Sketch, other: Sketch) -> str | None:
    forms = {each.form or each.kind for each in (one, other)} - {INFORMAL}
    if len(forms) > 1 and (one.form or other.form):
        return "they are different kinds of work"
    genres = {one.genre, other.genre}
    if len(genres) > 1 and not places.same_pages(one, other):
        if genres & _BY_ANOTHER_NAME and not titles.is_notice(one.title):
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
    # A journal that is renamed or translated keeps the numbers of its volumes.
    if venue is False and not (pages or places.same_number(one.volume, other.volume)):
        return f"they name different {'journals' if journals else 'venues'}"
    if venue is None and one.venues and other.venues and places.years_between(one, other):
        return "they are of different years, and may be in different venues"
    spans = places.page_range(one.pages), places.page_range(other.pages)
    if places.other_issue(one, other) and not (pages and spans[0] == spans[1]):
        return "they are in different volumes or issues"
    # An article's one number may be its place in the journal, and no page.
    if pages is False and not (journals and min(map(len, spans)) == 1):
        return "they are on different pages"
    if one.isbns and other.isbns:
        if not set(one.isbns).isdisjoint(other.isbns):
            return None
        if not venue or one.kind in WHOLES:
            return "they have different ISBNs"
    if one.address and one.address == other.address:
        return None
    if _other_address(one, other):
        return "they have different addresses"
    if places.years_between(one, other) and any(
        _is_unbound(each) or each.kind in WHOLES for each in (one, other)
    ):
        return "they are of different years"
    if not (one.names and other.names) and not (pages or (one.year and other.year)):
        return "neither creators nor a year bear the title out"
    return None


def _other_address(one: Sketch, other: Sketch) -> bool:
    """A paper is at many addresses, but only at one of each site; a web page has only one."""
    if not one.address or not other.address:
        return False
    if WEB_PAGE in (one.form, other.form) or not (one.names and other.names):
        return True
    in_venue = any(each.venues and each.kind != PREPRINT for each in (one, other))
    return not in_venue and one.address.partition("/")[0] == other.address.partition("/")[0]
