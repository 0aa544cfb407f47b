import resource

import pytest

from biblift import ServiceError
from biblift.writing.shards import write_shards


def test_a_disk_that_is_full_from_the_start_is_named(tmp_path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        with pytest.raises(ServiceError, match="shards: cannot be written: File too large"):
            write_shards([], tmp_path / "shards", "ntriples")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(tmp_path.iterdir())
