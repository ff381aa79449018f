"""units.parquet: a row for each unit of a run, for studying how the load was spread."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.base import columns
from gridmill.store.journal import Record, Report
from gridmill.store.pieces import Encoded

ROWS_PER_GROUP = 16_384
SCHEMA = pa.schema(
    {
        "kind": pa.string(),
        "interval": pa.string(),
        "nodes": pa.int64(),
        "rows": pa.int64(),
        "started": pa.timestamp("us", "UTC"),
        "seconds": pa.float64(),
        "worker": pa.string(),
        "high_water": pa.int64(),
    }
)


class UnitLog:
    """Holds its rows in memory as compressed Parquet, at about 30 bytes each."""

    def __init__(self) -> None:
        self._sink = pa.BufferOutputStream()
        self._writer = pq.ParquetWriter(self._sink, SCHEMA, compression="zstd")
        self._buffered: list[tuple[object, ...]] = []
        self._rows = 0

    def add(self, kind: str, interval: str, record: Record[Report]) -> None:
        worker, started, seconds, high_water, *_ = record.usage
        nodes, rows = record.report.get("nodes", 0), record.rows.rows if record.rows else 0
        self._buffered.append((kind, interval, nodes, rows, int(started * 1e6), seconds, worker, high_water))
        if len(self._buffered) == ROWS_PER_GROUP:
            self._flush()

    def finish(self) -> Encoded:
        self._flush()
        self._writer.close()
        return Encoded(self._sink.getvalue().to_pybytes(), self._rows)

    def _flush(self) -> None:
        if self._buffered:
            arrays = [
                columns.from_strings(values)
                if field.type == pa.string()
                else columns.from_numpy(np.array(values)).view(field.type)
                for field, values in zip(SCHEMA, zip(*self._buffered, strict=True), strict=True)
            ]
            self._writer.write_batch(pa.record_batch(arrays, SCHEMA))
            self._rows += len(self._buffered)
            self._buffered = []
