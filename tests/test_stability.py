"""What users rely on from one release to the next: old datasets, a seed's rows, and the public names.

Run as `python -m tests.test_stability`, this writes the datasets of today's format version, and adds to the
pins whatever they lack. It never changes a pin or a dataset that is there.
"""

import hashlib
import json
from unittest import mock

import pytest

import gridmill
from gridmill.base.options import RunOptions
from gridmill.families import BUILT_IN, family_named
from gridmill.jobs.registry import JOBS, jobs_of
from gridmill.store.manifest import FORMAT_VERSION
from tests.support import PUZZLE, ROOT

FORMATS = ROOT / "tests" / "formats"
PINS = FORMATS / "pins.json"
TENNER = "........4./.3........:9,8,5,11,17,7,4,10,10,9"
STORED = {
    "generate": ("sudoku", {"n": 4, "split": "train=0.5,test=0.5", "rate": True}),
    "solve": ("minesweeper", {"input": ["1../2../...:3", "8"]}),
    "count": ("tenner", {"input": [TENNER]}),
    "enumerate": ("crossword", {"input": [".../.../..."], "limit": 3}),
    "tally": ("sudoku", {"input": ["1" + "." * 15], "up_to_symmetry": True}),
    "sample": ("tenner", {"input": [TENNER], "n": 3}),
    "estimate": ("sudoku", {"input": ["." * 16]}),
    "rate": ("sudoku", {"input": [PUZZLE], "trace": True}),
    "simulate": ("minesweeper", {"n": 2, "trace": True}),
    "compare": ("tenner", {"input": [TENNER]}),
    "overlap": ("sudoku", {"a": [PUZZLE], "b": [PUZZLE[::-1]]}),
}
SEEDED = {
    "sudoku": ("generate", "sudoku", {"n": 300}),
    "sudoku, symmetric": ("generate", "sudoku", {"n": 20, "clues": "28-32", "symmetry": "rotate180"}),
    "sudoku 12x12": ("generate", "sudoku", {"n": 3, "box": "3x4"}),
    "sudoku, quotas": (
        "generate",
        "sudoku",
        {"n": 20, "difficulty": "easy=0.5,hard=0.5", "split": "a=0.7,b=0.3"},
    ),
    "sudoku, 19 clues": (
        "generate",
        "sudoku",
        {"n": 40, "clues": 19, "per_walk": 20, "split": "a=0.5,b=0.5"},
    ),
    "sudoku, bands": ("generate", "sudoku", {"n": 9, "rating": "3-3.4,3.8,9-10"}),
    "minesweeper games": ("generate", "minesweeper", {"n": 30, "level": "expert"}),
    "minesweeper static": ("generate", "minesweeper", {"n": 10, "kind": "static"}),
    "minesweeper positions": ("generate", "minesweeper", {"n": 30, "kind": "position"}),
    "minesweeper lookahead": ("simulate", "minesweeper", {"n": 30, "level": "expert", "agent": "lookahead"}),
    "sudoku, uniform": ("generate", "sudoku", {"n": 20, "uniform": True}),
    "sudoku samples": (
        "sample",
        "sudoku",
        {"input": ["." * 81, "." * 9 + PUZZLE[9:63] + "." * 18, "1" + "." * 35], "n": 20},
    ),
    "minesweeper samples": ("sample", "minesweeper", {"input": ["1..../.2.../...../...1.:5"], "n": 20}),
    "tenner": ("generate", "tenner", {"n": 30}),
    "crossword": ("generate", "crossword", {"n": 30}),
    "crossword, daily": ("generate", "crossword", {"n": 20, "daily": "2027-01-01", "no_repeat": 10}),
    "minesweeper, all touched": ("generate", "minesweeper", {"n": 10, "kind": "static", "all_touched": True}),
    "a stream": (
        "stream",
        "sudoku",
        {"start": 3, "difficulty": "easy,hard", "split": "a=0.7,b=0.3", "take": "a"},
    ),
}


def hash_of(dataset):
    return hashlib.sha256(json.dumps(list(dataset)).encode()).hexdigest()[:16]


def seeded_hash(name):
    job, family, options = SEEDED[name]
    if job == "stream":
        return hash_of(next(gridmill.stream(family, seed=1, **options)).to_pylist())
    return hash_of(getattr(gridmill, job)(family, seed=1, engine="inline", **options))


def public_names():
    modules = [gridmill, gridmill.crossword, gridmill.minesweeper, gridmill.sudoku, gridmill.tenner]
    names = {module.__name__: list(module.__all__) for module in [*modules, gridmill.rules]}
    names["Dataset"] = [name for name in dir(gridmill.Dataset) if not name.startswith("_")]
    for family in map(family_named, BUILT_IN):
        for job, rules in jobs_of(family).items():
            models = (JOBS[job].options, rules, RunOptions)
            names[f"{job} {family.name}"] = [name for model in models for name in model.model_fields]
    return names


@pytest.fixture(scope="module")
def pins():
    return json.loads(PINS.read_text())


def test_every_job_has_a_dataset_of_this_format():
    assert {path.name for path in (FORMATS / str(FORMAT_VERSION)).iterdir()} == JOBS.keys()


@pytest.mark.parametrize("name", [str(path.relative_to(FORMATS)) for path in sorted(FORMATS.glob("*/*"))])
def test_a_dataset_of_an_earlier_release_opens_whole(name, pins):
    dataset = gridmill.open(FORMATS / name)
    assert hash_of(dataset) == pins["stored"][name]
    assert gridmill.info(dataset)["rows"] == len(dataset.to_arrow()) > 0
    assert len(dataset.units()) > 0
    assert gridmill.verify(dataset)


@pytest.mark.parametrize("job", STORED)
def test_a_job_keeps_its_columns(job):
    family, options = STORED[job]
    columns = getattr(gridmill, job)(family, **options).manifest["columns"]
    assert columns.items() >= gridmill.open(FORMATS / "1" / job).manifest["columns"].items()


@pytest.mark.parametrize("name", SEEDED)
def test_a_seed_gives_the_rows_that_it_always_did(name, pins):
    assert seeded_hash(name) == pins["seeded"][name]


def test_no_public_name_is_lost(pins):
    names = public_names()
    lost = {place: set(pinned.split()) - set(names[place]) for place, pinned in pins["names"].items()}
    assert not any(lost.values()), lost


def add_what_is_missing():
    pins = json.loads(PINS.read_text()) if PINS.exists() else {"stored": {}, "seeded": {}, "names": {}}
    for job, (family, options) in STORED.items():
        if (name := f"{FORMAT_VERSION}/{job}") not in pins["stored"]:
            with mock.patch("socket.gethostname", return_value="localhost"):
                pins["stored"][name] = hash_of(getattr(gridmill, job)(family, out=FORMATS / name, **options))
    pins["seeded"] = {name: pins["seeded"].get(name) or seeded_hash(name) for name in SEEDED}
    for place, names in public_names().items():
        pins["names"][place] = " ".join(sorted({*names, *pins["names"].get(place, "").split()}))
    PINS.write_text(json.dumps(pins, indent=2) + "\n")


if __name__ == "__main__":
    add_what_is_missing()
