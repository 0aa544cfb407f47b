from benchmarks import serving
from tests.store.library import records


def test_the_benchmark_runs_and_a_crowd_meets_no_error(tmp_path, monkeypatch):
    monkeypatch.setattr(serving, "ROUNDS", 1)
    monkeypatch.setattr(serving, "VIEWS", 1)
    monkeypatch.setattr(serving, "TURN_MILLISECONDS", 1)
    figures = serving.figures(tmp_path, records()[:3], seconds=1, sizes=(4, 8))
    [errors] = [figure for figure in figures if figure.name.startswith("Errors")]
    assert errors.value == 0
    assert int(errors.detail.split()[0].replace(",", "")) >= serving.CLIENTS
