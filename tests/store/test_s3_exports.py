"""Exports and reports that are written to S3."""

import errno
import io
import itertools
import zipfile

import pytest

import gridmill
from gridmill.exports import formats
from gridmill.store import bucket
from tests.store.s3_servers import is_change, refusal
from tests.support import command, contents


@pytest.fixture(scope="module")
def sudokus():
    return gridmill.generate("sudoku", n=12, split="train=0.75,test=0.25")


@pytest.fixture(scope="module")
def crosswords():
    return gridmill.generate("crossword", n=3, pattern=".../.../...")


def without_times(name, data):
    if name == "npz":
        archive = zipfile.ZipFile(io.BytesIO(data))
        return {member: archive.read(member) for member in archive.namelist()}
    return (data[:5], data.count(b"/Type /Page"), data[-6:]) if name == "pdf" else data


def test_every_format_is_the_same_as_on_disk(any_place, sudokus, crosswords, tmp_path):
    for name in formats.FORMATS:
        dataset = crosswords if name.endswith("puz") else sudokus
        for root in (tmp_path, any_place.uri):
            assert gridmill.export(dataset, f"{root}/{name}", format=name) == len(dataset)
    on_disk = {str(path): without_times(str(path), data) for path, data in contents(tmp_path).items()}
    assert {name: without_times(name, data) for name, data in any_place.objects().items()} == on_disk
    assert not any_place.uploads()


def test_a_report_is_a_page_that_a_browser_shows(place):
    gridmill.generate("sudoku", n=5, out=place.uri)
    assert (
        f"to {place.uri}/report.html" in command("report", place.uri, "-o", f"{place.uri}/report.html").stdout
    )
    page = place.client.get_object(Bucket=place.bucket, Key=place.prefix + "report.html")
    assert (page["ContentType"], b"<svg" in page["Body"].read()) == ("text/html", True)


def test_what_is_not_an_export_is_never_replaced(any_place):
    dataset = gridmill.generate("sudoku", n=5, out=f"{any_place.uri}/set")
    any_place.put("mine/deep/notes.txt", b"mine")
    before = any_place.objects()
    for name, kind, message in [
        ("set/manifest.json", "txt", "part of the dataset"),
        ("set//data/new.txt", "txt", "part of the dataset"),
        ("set", "hrm", "part of the dataset"),
        ("mine", "txt", "is a folder"),
        ("new/", "txt", "is a folder"),
        ("mine", "hrm", "such as deep/notes.txt"),
        ("mine/deep/notes.txt", "hrm", "is not one"),
    ]:
        with pytest.raises(gridmill.UsageError, match=message):
            gridmill.export(dataset, f"{any_place.uri}/{name}", format=kind, overwrite=True)
    with pytest.raises(gridmill.UsageError, match="is a folder"):
        gridmill.export(dataset, f"s3://{any_place.bucket}", format="txt")
    assert any_place.objects() == before


def test_an_older_folder_is_replaced_only_on_request(any_place, crosswords):
    gridmill.export(crosswords, any_place.uri, format="puz")
    with pytest.raises(gridmill.UsageError, match="is not empty"):
        gridmill.export(crosswords, any_place.uri, format="ipuz")
    gridmill.export(crosswords, any_place.uri, format="ipuz", limit=1, overwrite=True)
    assert any_place.names() == ["crossword-00000.ipuz"]


def test_a_folder_that_fails_at_any_request_is_never_a_part_of_the_new_one(server, place, crosswords):
    for step in itertools.count():
        server.intercept = lambda _: None
        gridmill.export(crosswords, place.uri, format="puz", limit=1, overwrite=True)
        turns = itertools.count()
        server.intercept = lambda r: is_change(r) and next(turns) == step and refusal(403, "AccessDenied")  # noqa: B023
        try:
            gridmill.export(crosswords, place.uri, format="ipuz", limit=2, overwrite=True)
        except gridmill.JobError:
            server.intercept = lambda _: None
            assert place.names() in ([], ["crossword-00000.puz"])
        else:
            assert place.names() == ["crossword-00000.ipuz", "crossword-00001.ipuz"]
            if next(turns) <= step:
                break
    assert step > 8


@pytest.mark.parametrize("name", ["txt", "hrm"])
def test_a_missing_right_is_found_before_any_row_is_written(server, place, sudokus, name, monkeypatch):
    monkeypatch.setitem(formats.FORMATS, name, formats.FORMATS[name]._replace(write=pytest.fail))
    server.intercept = lambda request: is_change(request) and refusal(403, "AccessDenied")
    with pytest.raises(gridmill.JobError, match="need s3:PutObject"):
        gridmill.export(sudokus, place.uri, format=name)


def test_a_file_that_fails_leaves_the_older_one(server, place, sudokus, monkeypatch):
    def fill_the_disk(_, file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    place.put("a.txt", b"older")
    monkeypatch.setattr(bucket, "RETRY_SECONDS", 0.01)
    server.intercept = lambda request: request.method == "PUT" and refusal(500, "InternalError")
    with pytest.raises(gridmill.JobError, match="InternalError"):
        gridmill.export(sudokus, f"{place.uri}/a.txt")
    monkeypatch.setitem(formats.FORMATS, "txt", formats.Format(fill_the_disk))
    with pytest.raises(
        gridmill.JobError, match=r"a temporary copy of .* No space left on device\nset TMPDIR"
    ):
        gridmill.export(sudokus, f"{place.uri}/a.txt")
    assert place.objects() == {"a.txt": b"older"}


def test_a_mix_grows_and_is_exported_in_a_bucket(any_place, tmp_path):
    jobs = '[jobs.a]\nfamily = "sudoku"\n[jobs.b]\nfamily = "binairo"\n[[exports]]\nout = "all.txt"'
    (tmp_path / "r.toml").write_text(f'job = "generate"\n{jobs}')
    for n in (3, 5):
        made = gridmill.run(tmp_path / "r.toml", n=n, extend=True, out=any_place.uri)
    assert made["a"].to_arrow() == gridmill.generate("sudoku", 5).to_arrow()
    assert gridmill.export(any_place.uri, tmp_path / "all.csv", shuffle=1) == 10
    assert sum(name.endswith("all.txt") for name in any_place.objects()) == 1
    assert not any(".run" in name for name in any_place.objects())
