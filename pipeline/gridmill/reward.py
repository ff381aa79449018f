"""The reward for the `verl` export. A trainer can load this file by its path."""

from collections.abc import Mapping
from typing import Any

from gridmill.answers.score import Answer, score
from gridmill.base.errors import UsageError
from gridmill.exports.examples import SOURCE_PREFIX

__all__ = ["compute_score"]


def compute_score(
    data_source: str,
    solution_str: Answer,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    partial: bool = False,
    **_other_arguments: object,
) -> float:
    """`gridmill.score` of a model's answer to an exported row: any valid solution gets 1.0.

    The puzzle comes from `extra_info`, so an answer need not be the `ground_truth`.
    """
    if not data_source.startswith(SOURCE_PREFIX):
        raise UsageError(f"the data_source {data_source} is not gridmill's, which start with {SOURCE_PREFIX}")
    if not extra_info or "puzzle" not in extra_info:
        raise UsageError("compute_score needs the row's extra_info, which has the puzzle")
    family, words = data_source.removeprefix(SOURCE_PREFIX), (extra_info.get("words") or "").split()
    return score(family, extra_info["puzzle"], solution_str, partial=partial, words=words or None)
