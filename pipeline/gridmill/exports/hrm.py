"""`hrm`: the folders of arrays that the HRM and TinyRecursiveModels trainers read.

To them a *group* is one of our puzzles, a *puzzle* is one of its equivalents, and each has one example.
Training draws one equivalent from each group in each epoch.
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
from gridmill.exports.npz import board_batches, start_npy
from gridmill.exports.source import Source

OWN_FILE = re.compile(r"identifiers\.json|\w+/(dataset\.json|all__\w+\.npy)")
TRAIN, TEST = "train", "test"
PAD = 0  # so every cell's number goes up by one
MOST_EXAMPLES = 2**31 - 1  # the indices are int32
VARIANTS_AT_ONCE = 1 << 14
INDICES_AT_ONCE = 1 << 20


def write_hrm(source: Source, folder: Path) -> int:
    if not source.family.random_image:
        raise source.unsuited("Sudoku")
    dataset, augment = source.dataset, source.options.augment
    parts = {name: dataset.split(name) for name in dataset.splits if len(dataset.split(name))} or {
        TRAIN: dataset
    }
    if augment and TRAIN not in parts:
        raise UsageError(
            f"--augment applies to the split {TRAIN}, and this export has only {', '.join(parts)}"
        )
    sources = {name: replace(source, dataset=part).solved(uniquely=True) for name, part in parts.items()}
    if not source.options.split and (missing := [name for name in (TRAIN, TEST) if name not in parts]):
        log.warning(
            "there is no %s split; generate with --split train=0.9,test=0.1 for both", " or ".join(missing)
        )
    for name, part in sources.items():
        (folder / name).mkdir()
        _write_split(part, folder / name, augment if name == TRAIN else 0)
    (folder / "identifiers.json").write_text(json.dumps(["<blank>"]))
    return sum(map(len, sources.values()))


def _write_split(source: Source, folder: Path, augment: int) -> None:
    groups, encoding = len(source), source.family.encoding
    examples = groups * (1 + augment)
    if examples > MOST_EXAMPLES:
        raise UsageError(f"{examples:,} examples are more than these trainers can index; lower --augment")
    side, _ = shape = encoding.first_shape(board_batches(source, "puzzle"))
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
        for first in range(0, count, INDICES_AT_ONCE):
            file.write((step * np.arange(first, min(first + INDICES_AT_ONCE, count), dtype=np.int32)).data)


def _augmented(source: Source, augment: int) -> Iterator[pa.RecordBatch]:
    pairs = _variants(source, augment)
    while some := list(itertools.islice(pairs, VARIANTS_AT_ONCE)):
        yield pa.record_batch(
            list(map(columns.from_strings, zip(*some, strict=True))), ["puzzle", "solution"]
        )


def _variants(source: Source, augment: int) -> Iterator[tuple[str, str]]:
    """Each puzzle as it is, and then its equivalents, which depend on it and the seed alone."""
    image_of = source.family.random_image
    assert image_of, "write_hrm refuses any other family"
    for row in source.posed():
        yield row.puzzle, row.solution
        digest = hashlib.blake2b(f"{source.options.seed} {row.puzzle}".encode(), digest_size=7).digest()
        first = int.from_bytes(digest)
        yield from (image_of(row.puzzle, row.solution, first + turn) for turn in range(augment))
