"""What a search job saves beside its journal, so that the journal can be replayed without the input."""

import base64
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import pyarrow as pa

from gridmill.jobs.search.units import Effort
from gridmill.store.folder import Folder
from gridmill.store.manifest import to_json
from gridmill.store.ownership import OUTLINE
from gridmill.store.run import read_json


class Outline(NamedTuple):
    blocks: Sequence[tuple[int, int]]
    allowance: Effort
    limits: Mapping[str, int]
    schema: pa.Schema

    def save(self, folder: Folder) -> None:
        schema = base64.b64encode(self.schema.serialize()).decode()
        folder.write(OUTLINE, to_json(self._asdict() | {"schema": schema}))

    @classmethod
    def read(cls, folder: Folder) -> Self | None:
        """None if it is missing or damaged. The run writes it again whenever it resumes."""
        saved = read_json(folder, OUTLINE)
        try:
            schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(saved["schema"])))
            blocks = [(int(first), int(end)) for first, end in saved["blocks"]]
            return cls(blocks, Effort(*saved["allowance"]), dict(saved["limits"]), schema)
        except (KeyError, TypeError, ValueError, OSError):
            return None
