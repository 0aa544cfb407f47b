from benchmarks import serving
from tests.store.library import records


def test_the_benchmark_runs_and_a_crowd_meets_no_error():
    result = serving.measure(records()[:3], seconds=0.5)
    assert set(result["latency"]) == set(serving.QUERIES)
    assert result["crowd"]["requests"] >= serving.CLIENTS
    assert result["crowd"]["errors"] == 0
