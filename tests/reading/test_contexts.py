import json

import pytest

from biblift import DataError
from biblift.reading.rdf import quads


@pytest.mark.parametrize("define", [str, "{}:x/".format, lambda term: {"@id": term}])
def test_a_long_chain_of_terms_is_refused_but_many_terms_are_not(tmp_path, define):
    def saved(chain):
        context = {f"t{n}": define(f"t{n + 1}") if n < chain else "urn:p/" for n in range(20_001)}
        (tmp_path / "a").write_text(json.dumps({"@context": context, "@id": "urn:s", "t0": "o"}))
        return tmp_path / "a"

    assert len(list(quads(saved(199)))) == 1
    with pytest.raises(DataError, match=r"a: has a @context with a chain of more than 200"):
        list(quads(saved(20_000)))
