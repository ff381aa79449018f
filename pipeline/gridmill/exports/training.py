"""The `verl` and `sft` formats: prompts for reinforcement learning, and explained solutions to imitate."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.answers.templates import Template
from gridmill.base import columns
from gridmill.base.errors import log
from gridmill.base.quantities import plural
from gridmill.exports.examples import COLUMNS, Examples
from gridmill.exports.parts import PART
from gridmill.exports.source import Source
from gridmill.exports.text import json_lines

PROMPTS_AT_ONCE, SOLUTIONS_AT_ONCE = 8192, 1024
FEW_VALUES = ["data_source", "ability", "reward_model.style", "prompt.list.element.role"]
FEW_VALUES += [f"extra_info.{name}" for name in ("split", "difficulty")]
Conversion = Callable[[Examples, pa.RecordBatch], pa.RecordBatch]


def write_verl(source: Source, file: IO[bytes]) -> int:
    source = source.solved(uniquely=False)  # any valid solution is rewarded
    _write_parquet(_converted(source, Examples.verl, COLUMNS, PROMPTS_AT_ONCE), file)
    return len(source)


def write_sft(source: Source, file: IO[bytes]) -> int:
    source = source.solved(uniquely=True)
    for title in dict.fromkeys(part.family.title for part in source.parts if not part.family.explain):
        log.warning("%s puzzles have no steps, so their replies hold only the answer", title)
    batches = _noting_abridged(_converted(source, Examples.sft, [*COLUMNS, "reasons"], SOLUTIONS_AT_ONCE))
    if source.options.out.lower().endswith(".parquet"):
        _write_parquet(batches, file)
    else:
        file.writelines(map(json_lines, batches))
    return len(source)


def _noting_abridged(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    count = 0
    for batch in batches:
        count += batch["is_abridged"].true_count
        yield batch
    if count:
        solutions = plural(count, "solution")
        log.warning(
            "a proof is too long to give in %s, marked `is_abridged`; easier grades have none", solutions
        )


def _converted(
    source: Source, convert: Conversion, names: Sequence[str], size: int
) -> Iterator[pa.RecordBatch]:
    options = source.options
    template = Template.read(options.prompt, options.encoding)
    makers = [
        Examples(part.family, template, options.system, part.name if options.by_task else None)
        for part in source.parts
    ]
    for batch in source.batches([PART, *names], size):
        numbers = columns.to_int64(batch[PART])
        if len(present := np.flatnonzero(np.bincount(numbers))) == 1:
            yield convert(makers[present[0]], batch)
        else:
            made = [convert(makers[n], batch.filter(columns.from_numpy(numbers == n))) for n in present]
            yield from columns.reordered(made, np.argsort(numbers, kind="stable")).to_batches()


def _write_parquet(batches: Iterator[pa.RecordBatch], file: IO[bytes]) -> None:
    """Encoding takes as long as the prompts do, so a thread does it meanwhile. zstd would take half more."""
    first = next(batches)
    options = {"compression": "snappy", "use_dictionary": FEW_VALUES, "write_statistics": False}
    with pq.ParquetWriter(file, first.schema, **options) as writer, ThreadPoolExecutor(1) as thread:
        writing = thread.submit(writer.write_batch, first)
        for batch in batches:
            writing.result()
            writing = thread.submit(writer.write_batch, batch)
        writing.result()
