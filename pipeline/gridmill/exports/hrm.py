"""The `hrm` format: the folders of arrays that the HRM and TinyRecursiveModels trainers read.

In their terms a *group* is one of our puzzles, and a *puzzle* is one variant of it under the symmetries, with
one example. In each epoch, training draws one variant from each group.
"""

import hashlib
import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import UsageError, log
from gridmill.exports.npz import start_npy
from gridmill.exports.source import Source

FILE_NAMES = re.compile(r"identifiers\.json|\w+/(dataset\.json|all__\w+\.npy)")
TRAIN, TEST = "train", "test"
PAD = 0  # the trainers reserve 0 for padding, so 1 is added to every cell
MAX_EXAMPLES = 2**31 - 1  # the indices are int32
VARIANTS_PER_BATCH = 1 << 14
INDICES_PER_CHUNK = 1 << 20


def write_hrm(source: Source, folder: Path) -> int:
    if not source.family.random_image:
        raise source.unsuitable("Sudoku")
    dataset, augment = source.dataset, source.options.augment
    parts = {name: part for name in dataset.splits if len(part := dataset.split(name))} or {TRAIN: dataset}
    if augment and TRAIN not in parts:
        names = ", ".join(parts)
        raise UsageError(f"--augment applies to the split {TRAIN}, and this export has only {names}")
    sources = {name: replace(source, dataset=part).solved(uniquely=True) for name, part in parts.items()}
    missing = " or ".join(name for name in (TRAIN, TEST) if name not in parts)
    if missing and not source.options.split:
        log.warning("there is no %s split; generate with --split train=0.9,test=0.1 for both", missing)
    for name, split in sources.items():
        (folder / name).mkdir()
        _write_split(split, folder / name, augment if name == TRAIN else 0)
    (folder / "identifiers.json").write_text(json.dumps(["<blank>"]))
    return sum(map(len, sources.values()))


def _write_split(source: Source, folder: Path, augment: int) -> None:
    groups, encoding = len(source), source.family.encoding
    examples = groups * (1 + augment)
    if examples > MAX_EXAMPLES:
        raise UsageError(f"{examples:,} examples are more than these trainers can index; lower --augment")
    side, _ = shape = encoding.first_shape(source.boards("puzzle"))
    with (folder / "all__inputs.npy").open("wb") as inputs, (folder / "all__labels.npy").open("wb") as labels:
        for file in (inputs, labels):
            start_npy(file, np.uint8, (examples, side * side))
        for batch in _augmented(source, augment) if augment else source.batches(["puzzle", "solution"]):
            inputs.write((encoding.decode(batch["puzzle"], shape) + 1).data)
            labels.write((encoding.decode(batch["solution"], shape) + 1).data)
    _write_multiples(folder / "all__puzzle_identifiers.npy", 0, examples)
    _write_multiples(folder / "all__puzzle_indices.npy", 1, examples + 1)
    _write_multiples(folder / "all__group_indices.npy", 1 + augment, groups + 1)
    description = {
        "pad_id": PAD,
        "ignore_label_id": PAD,
        "blank_identifier_id": 0,
        "vocab_size": side + 2,
        "seq_len": side * side,
        "num_puzzle_identifiers": 1,
        "total_groups": groups,
        "mean_puzzle_examples": 1.0,
        "total_puzzles": groups,  # as the trainers' own Sudoku sets have it
        "sets": ["all"],
    }
    (folder / "dataset.json").write_text(json.dumps(description))


def _write_multiples(path: Path, step: int, count: int) -> None:
    with path.open("wb") as file:
        start_npy(file, np.int32, (count,))
        for first in range(0, count, INDICES_PER_CHUNK):
            file.write((step * np.arange(first, min(first + INDICES_PER_CHUNK, count), dtype=np.int32)).data)


def _augmented(source: Source, augment: int) -> Iterator[pa.RecordBatch]:
    pairs = _variants(source, augment)
    while some := list(itertools.islice(pairs, VARIANTS_PER_BATCH)):
        puzzles, solutions = map(columns.from_strings, zip(*some, strict=True))
        yield pa.record_batch({"puzzle": puzzles, "solution": solutions})


def _variants(source: Source, augment: int) -> Iterator[tuple[str, str]]:
    """Each puzzle and its solution, followed by `augment` variants that depend only on it and the seed."""
    image_of = source.family.random_image
    assert image_of, "write_hrm refuses any other family"
    for row in source.puzzle_rows():
        yield row.puzzle, row.solution
        digest = hashlib.blake2b(f"{source.options.seed} {row.puzzle}".encode(), digest_size=7).digest()
        first = int.from_bytes(digest)
        yield from (image_of(row.puzzle, row.solution, first + turn) for turn in range(augment))
