"""Narrowing lists, an institution's units, and `ours`."""

import csv
import html
import io
import re

import pytest

from tests.invented import issn, orcid
from tests.serving.running import BROWSER
from tests.serving.society import AT_SOCIETY, COLLEGE, INSTITUTE, PAPERS, SOCIETY
from tests.serving.test_linked_data import link, page, section, words

IDA = f"/pid/orcid/{orcid(1)}"
VOLUME = f"/db/journals/{issn(1)}/7"

LISTS = {
    "/browse?": lambda paper: True,
    f"{IDA}?": lambda paper: True,
    f"{AT_SOCIETY}&": lambda paper: paper.at != COLLEGE,
    f"{AT_SOCIETY}&units=no&": lambda paper: paper.at == SOCIETY,
    f"/streams/journals/{issn(1)}?": lambda paper: paper.kind == "Article",
    f"{VOLUME}?": lambda paper: paper.kind == "Article",
    "/search?q=paper&": lambda paper: True,
    "/rec/doi/10.5555/p0?": lambda paper: paper.number > 0,
}
FILTERS = {
    "year=&to=&type=&genre=": lambda paper: True,
    "year=2020&type=dblp:Article": lambda paper: (paper.year, paper.kind) == (2020, "Article"),
    "year=2020-2022&genre=review": lambda p: 2020 <= p.year <= 2022 and p.genre == "review",
    "year=2023&to=2021&genre=none": lambda paper: paper.year >= 2021 and paper.genre == "none",
    "to=2020&type=Article": lambda paper: paper.year <= 2020 and paper.kind == "Article",
}


def numbers(text):
    return [int(each) for each in re.findall(r"Paper p(\d+)", text)]


def choices(markup, name):
    select = markup.partition(f'name="{name}"')[2].partition("</select>")[0]
    return re.findall(r">([^<>]+)</option>", select)[1:]


@pytest.mark.parametrize("fields", FILTERS)
@pytest.mark.parametrize("address", LISTS)
def test_a_list_and_its_download_hold_what_the_filter_asks_for(society, address, fields):
    wanted = [paper.number for paper in PAPERS if LISTS[address](paper) and FILTERS[fields](paper)]
    markup, path = page(society, address + fields), address.partition("?")[0]
    shown = last = markup
    while "Next →" in last:
        shown += (last := page(society, path + link(last, "Next")))
    listed = numbers(" ".join(re.findall('class="title".*', shown)))
    assert sorted(listed) == wanted
    assert f'<span class="count">{len(wanted)}</span>' in markup
    file = society.client.get(path + link(markup.rpartition('class="downloads"')[2], "RIS"))
    assert numbers(file.text) == listed


def test_each_choice_has_the_count_that_it_would_give(society):
    markup = page(society, f"{AT_SOCIETY}&year=2020-2021&type=dblp:Book")
    assert choices(markup, "year") == ["2023 (6)", "2021 (6)", "2020 (6)", "2019 (6)"]
    assert choices(markup, "type") == ["Journal article (12)", "Book or thesis (12)"]
    assert choices(markup, "genre") == ["Ordinary work (6)", "Review (6)"]


def test_a_filter_that_admits_nothing_can_be_lifted(society):
    markup = page(society, f"{AT_SOCIETY}&year=2022&genre=<b>")
    assert "Nothing for: 2022, <b>." in words(markup)
    assert "<b>" not in markup
    assert "Publications 48" in words(page(society, "/describe" + link(markup, "Show all")))


def test_a_narrowed_volume_stays_in_page_order(society):
    listed = numbers(section(page(society, f"{VOLUME}?genre=review"), "papers"))
    assert listed == [p.number for p in PAPERS if (p.kind, p.genre) == ("Article", "review")]


def test_rdf_follows_the_filter_and_a_file_is_named_after_it(society):
    file = society.client.get(f"{IDA}?year=2019&type=dblp:Book&genre=review&format=ntriples")
    assert file.text.count("#title>") == file.text.count("#authoredBy>") - 1 == 4
    assert "ida-thorn-2019-book-or-thesis-review.nt" in file.headers["content-disposition"]


@pytest.mark.parametrize(
    "fields", ["year=last", "year=0", "to=2020-", "type=dblp:Creator&year=2020"]
)
def test_a_filter_is_refused_rather_than_ignored(society, fields):
    assert society.client.get(f"/browse?{fields}").status_code == 400


def test_an_institution_lists_its_units_and_is_ranked_with_them(society):
    markup = page(society, AT_SOCIETY)
    assert words(section(markup, "sub-units")) == ">Units 2 Spore Institute 32 Frond Lab 16"
    assert "Part of Fern Society" in words(page(society, link(markup, "Spore Institute")))
    ranking = words(page(society, "/browse?type=dblp:Institution"))
    assert re.search("Fern Society Institution 48 .*Moor College Institution 32", ranking)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (f"papers-at&organisation={SOCIETY}", 48),
        ("papers-at&organisation=fern society", 48),
        (f"papers-at&organisation={SOCIETY}&units=0", 16),
        (f"partners&organisation={SOCIETY}", ["Moor College 16"]),
        (f"partners&organisation={INSTITUTE}&units=0", []),
        (
            "top-institutions",
            ["Fern Society 48", "Moor College 32", "Spore Institute 32", "Frond Lab 16"],
        ),
        (
            "top-institutions&units=0",
            ["Moor College 32", "Fern Society 16", "Frond Lab 16", "Spore Institute 16"],
        ),
    ],
)
def test_the_bundled_queries_count_units_as_the_pages_do(society, fields, expected):
    text = society.client.get(f"/query?name={fields}&format=csv").raise_for_status().text
    rows = [" ".join(row[:2]) for row in csv.reader(io.StringIO(text))][1:]
    assert (len(rows) if isinstance(expected, int) else rows) == expected


def test_the_home_page_leads_with_ours(society):
    lead = page(society, "/").partition('class="totals"')[0]
    assert re.search("Fern Society Institution 48 .*Ida Thorn .* 64 publications", words(lead))
    assert "Publications 12" in words(page(society, link(lead, "2023")))
    assert 'ours: "nobody" is no ORCID iD' in society.greeting


@pytest.mark.parametrize("root", ["", "/biblift"])
@pytest.mark.parametrize("path", ["/browse", "/query", "/search", "/rec/doi/10.5555/p3", IDA])
def test_a_trailing_slash_changes_nothing(society, root, path):
    assert page(society, f"{root}{path}/") == page(society, root + path)


def test_the_endpoint_takes_a_trailing_slash(society):
    assert society.client.post("/sparql/", data={"query": "ASK {}"}).json()["boolean"]


def test_a_volumes_heading_has_all_its_years(society):
    markup = society.client.get(VOLUME, headers=BROWSER).text
    assert html.unescape(re.search("<h1.*?>(.*)</h1>", markup)[1]).endswith("7 (2019–2021, 2023)")


def test_a_closed_work_has_no_open_access_copy(society):
    closed, disputed = (words(page(society, f"/rec/doi/10.5555/p{n}")) for n in (0, 1))
    assert "Another copy" in closed
    assert re.findall(r"Open.access (?:copy|Yes|No)", closed) == ["Open access No"]
    assert re.findall(r"Open.access \w+", disputed) == ["Open-access copy", "Open access Yes"]
    assert "Yes No" not in disputed
