from hypothesis import given
from hypothesis import strategies as st

from biblift.store.building import build_store
from biblift.store.groups import Group, Groups, Works
from biblift.store.snapshot import Snapshot
from tests.store.library import BASE

GROUPS = Groups([Group(2020 - n, "", "") for n in range(5)], [3, 4, 10, 11, 20])


@given(
    st.lists(st.integers(1, 20), unique=True),
    st.booleans(),
    st.sets(st.sampled_from(GROUPS.groups)),
    st.integers(0, 12),
    st.integers(0, 12),
)
def test_a_narrowed_list_is_what_a_plain_filter_gives(numbers, is_sorted, admitted, start, size):
    works = Works(GROUPS, sorted(numbers), None if is_sorted else numbers)
    groups = {n: next(g for g, last in zip(*GROUPS, strict=True) if n <= last) for n in numbers}
    wanted = [n for n in (sorted(numbers) if is_sorted else numbers) if groups[n] in admitted]
    assert works.read(admitted.__contains__, start, start + size) == wanted[start : start + size]
    assert sum(len(works.runs.get(group, ())) for group in admitted) == len(wanted)


def test_odd_works_are_counted_once_and_a_circle_of_parents_ends(tmp_path):
    dblp, schema = "https://dblp.org/rdf/schema#", "https://schema.org/"
    kind = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
    (tmp_path / "a.nt").write_text(f"""
        <urn:w1> {kind} <{dblp}Article> .
        <urn:w1> {kind} <{dblp}Withdrawn> .
        <urn:w1> <{dblp}yearOfPublication> "2020Z" .
        <urn:w2> <{dblp}yearOfPublication> "soon" .
        <urn:film> <{schema}genre> "western" .
        <urn:s> <{dblp}signaturePublication> <urn:w1> .
        <urn:s> <{dblp}signatureInstitution> <urn:a> .
        <urn:a> <{schema}parentOrganization> <urn:b> .
        <urn:b> <{schema}parentOrganization> <urn:a> .
    """)
    build_store([tmp_path / "a.nt"], tmp_path / "store", BASE)
    catalogue = Snapshot(tmp_path / "store").catalogue
    assert [*catalogue.works("all", "").runs] == [(2020, "Withdrawn", ""), (0, "", "")]
    assert catalogue.counts("affiliated") == {"urn:a": 1, "urn:b": 1}
