"""`verify` on a cluster, with its keys on S3."""

import pytest

import gridmill
from gridmill.jobs.keys import runs
from gridmill.jobs.verify import scratch
from gridmill.runtime import worker
from tests.store.s3_servers import is_change, refusal
from tests.support import ShuffledExecutor

JOB = {"family": "sudoku", "n": 150, "box": "3x2"}


@pytest.fixture
def verify(monkeypatch):
    """Verifies a sound dataset as if on a cluster, and returns the site that the workers were given."""
    sites = []
    monkeypatch.setattr(scratch, "executor_for", lambda _, s, __: sites.append(s) or ShuffledExecutor(s, 0))

    def run(dataset, **options):
        monkeypatch.setattr(runs, "KEYS_PER_TASK", 100)
        monkeypatch.setattr(worker, "INLINE_BYTES", 0)
        assert gridmill.verify(dataset, address="127.0.0.1:9", **options)
        return sites[-1]

    return run


def test_keys_are_sorted_in_the_bucket_and_removed(any_place, verify):
    gridmill.generate(**JOB, out=any_place.uri)
    before = any_place.objects()
    for named, parent in ((None, ".run"), (f"{any_place.uri}/scratch", "scratch")):
        site = verify(any_place.uri, scratch=named)
        assert site.shared
        assert str(site.folder).startswith(f"{any_place.uri}/{parent}/")
        assert any_place.objects() == before


def test_a_bucket_that_may_only_be_read_gets_a_notice(place, server, verify, caplog):
    gridmill.generate(**JOB, out=place.uri)
    server.intercept = lambda request: refusal(403, "AccessDenied") if is_change(request) else None
    assert not verify(place.uri).shared
    assert "so this machine sorts all the keys" in caplog.text
