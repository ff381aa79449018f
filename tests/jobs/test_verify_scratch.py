"""Where `verify` sorts its keys, and that it leaves a dataset as it was."""

import errno
import os
import shutil
import subprocess
import sys

import pytest

import gridmill
from gridmill.jobs.keys import runs, sorting
from gridmill.jobs.verify import scratch
from gridmill.runtime import shipping
from gridmill.runtime.ray_session import embedded_ray
from gridmill.runtime.scheduler import Scheduler
from gridmill.store.disk import DiskFolder
from tests.support import ShuffledExecutor, command, contents, rewrite

JOB = {"family": "sudoku", "n": 300, "box": "3x2"}
CLUSTER = {"address": "127.0.0.1:9"}
KILLED = """if True:
    import os, sys, gridmill
    from gridmill.jobs.keys import sorting
    sorting.Sorter.merged = lambda *_: os._exit(9)
    gridmill.verify(sys.argv[1], scratch=sys.argv[2], engine="inline")
"""


@pytest.fixture
def dataset(tmp_path):
    gridmill.generate(**JOB, out=tmp_path / "dataset")
    return tmp_path / "dataset"


@pytest.fixture
def spread(monkeypatch):
    """Makes 300 keys many, and records the folder of each stage that reads keys on the workers."""
    folders, run = [], Scheduler.run

    def recorded(scheduler, stage, *arguments):
        if stage.reads_pieces and scheduler.site.shared:
            folders.append(scheduler.site.folder.root)
        run(scheduler, stage, *arguments)

    monkeypatch.setattr(Scheduler, "run", recorded)
    monkeypatch.setattr(runs, "KEYS_PER_TASK", 100)
    monkeypatch.setattr(runs, "KEYS_PER_ROW_GROUP", 16)
    return folders


@pytest.fixture
def no_ray(monkeypatch):
    monkeypatch.setattr(scratch, "executor_for", lambda _, site, __: ShuffledExecutor(site, 0))


def tree(folder):
    return sorted(folder.rglob("*")), contents(folder)


def test_rays_workers_sort_the_keys_wherever_they_can(dataset, spread, monkeypatch, caplog):
    def copy_first(rows):
        rows[200:] = [rows[0] | {"id": row["id"]} for row in rows[200:]]

    rewrite(dataset, copy_first)
    before, due = tree(dataset), gridmill.verify(dataset, engine="inline").faults
    assert [fault.row for fault in due] == list(range(200, 300))
    spread.clear()
    with embedded_ray(2):  # the caller's own Ray, which may span machines
        assert gridmill.verify(dataset, engine="ray").faults == due
        assert {folder.parent for folder in spread} == {dataset / ".run"}
        assert (tree(dataset), caplog.text) == (before, "")

        spread.clear()
        write_marker = (
            shipping.write_marker
        )  # a marker that is not there stands for storage that is not shared
        for name, module in list(sys.modules.items()):
            if name.startswith("gridmill.runtime.") and hasattr(module, "write_marker"):
                monkeypatch.setattr(module, "write_marker", lambda folder: write_marker(folder) + "-unseen")
        assert (gridmill.verify(dataset, engine="ray").faults, spread) == (due, [])
        assert "cannot see" in caplog.text
        assert "this machine sorts all the keys" in caplog.text
        with pytest.raises(gridmill.UsageError, match=r"cannot see .*\n.*every node can write"):
            gridmill.verify(dataset, engine="ray", scratch=dataset.parent / "local")
    assert tree(dataset) == before


def test_the_workers_of_one_machine_use_its_temporary_folder(dataset, spread, no_ray):
    assert gridmill.verify(dataset, engine="ray")
    assert spread
    assert not any(folder.is_relative_to(dataset) for folder in spread)


def test_few_keys_are_no_reason_to_write_in_the_dataset(dataset, spread, no_ray, caplog):
    gridmill.solve("sudoku", dataset, out=dataset.parent / "solved")
    spread.clear()
    assert gridmill.verify(dataset, sample=100, **CLUSTER)
    assert gridmill.verify(dataset.parent / "solved", **CLUSTER)
    assert (spread, caplog.text) == ([], "")


def test_a_read_only_dataset_gets_a_notice_or_a_scratch_folder(dataset, spread, no_ray, monkeypatch, caplog):
    make = DiskFolder.make

    def guarded(folder, name):  # permissions would not stop root
        if folder.root.is_relative_to(dataset):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        make(folder, name)

    monkeypatch.setattr(DiskFolder, "make", guarded)
    assert gridmill.verify(dataset, scratch=dataset.parent / "shared", **CLUSTER)
    assert {folder.parent for folder in spread} == {dataset.parent / "shared"}
    assert (list((dataset.parent / "shared").iterdir()), caplog.text) == ([], "")
    spread.clear()
    assert gridmill.verify(dataset, **CLUSTER)
    assert not spread
    assert "Read-only file system, so this machine sorts all the keys" in caplog.text


def test_a_scratch_folder_that_cannot_be_made_is_named(dataset):
    done = command("verify", dataset, "--scratch", dataset / "README.md", status=2)
    assert f"cannot write to {dataset}/README.md: Not a directory" in done.stderr


def test_two_verifies_may_run_at_once(dataset, spread, no_ray, monkeypatch):
    before, merged, inner = tree(dataset), sorting.Sorter.merged, []

    def interrupted(sorter, given):
        monkeypatch.setattr(sorting.Sorter, "merged", merged)
        inner.append(gridmill.verify(dataset, **CLUSTER))
        return merged(sorter, given)

    monkeypatch.setattr(sorting.Sorter, "merged", interrupted)
    assert gridmill.verify(dataset, **CLUSTER)
    assert inner[0]
    assert (len(set(spread)), tree(dataset)) == (2, before)


def test_what_a_killed_verify_leaves_disturbs_nothing_and_is_removed(dataset, spread, no_ray, tmp_path):
    before, facts = tree(dataset), gridmill.info(dataset)
    assert subprocess.run([sys.executable, "-c", KILLED, dataset, dataset / ".run"]).returncode == 9
    assert list((dataset / ".run").glob("gridmill-verify-*/.run/journal/*"))
    assert gridmill.info(dataset) == facts
    assert gridmill.verify(dataset, engine="inline")
    again, replaced = (shutil.copytree(dataset, tmp_path / name) for name in ("again", "replaced"))
    gridmill.generate(**JOB, out=again)
    assert contents(again) == before[1]
    assert len(gridmill.generate("sudoku", n=2, out=replaced, overwrite=True)) == 2
    assert gridmill.verify(dataset, **CLUSTER)
    assert tree(dataset) == before


def test_a_scratch_folder_that_vanishes_is_not_blamed_on_the_dataset(dataset, spread, no_ray, monkeypatch):
    merged = sorting.Sorter.merged

    def emptied(sorter, given):
        shutil.rmtree(dataset / ".run", ignore_errors=True)
        return merged(sorter, given)

    monkeypatch.setattr(sorting.Sorter, "merged", emptied)
    with pytest.raises(gridmill.JobError, match=r"gridmill-verify-.*\nverify again"):
        gridmill.verify(dataset, **CLUSTER)
