"""Rewards for the rows of the `verl` export, as verl and TRL call them. verl loads this file by its path."""

from collections.abc import Mapping, Sequence
from typing import Any

from gridmill.answers.score import Answer, score, score_by_solution
from gridmill.base.errors import UsageError
from gridmill.exports.examples import SOURCE_PREFIX

__all__ = ["compute_score", "trl_reward"]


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

    The puzzle comes from `extra_info`. verl's evaluation passes none, and then only `ground_truth` counts.
    """
    if not data_source.startswith(SOURCE_PREFIX):
        raise UsageError(f"the data_source {data_source} is not gridmill's, which start with {SOURCE_PREFIX}")
    family = data_source.removeprefix(SOURCE_PREFIX).partition("/")[0]
    if not extra_info or "puzzle" not in extra_info:
        if not ground_truth:
            raise UsageError("a reward needs the row's extra_info, which has the puzzle, or its ground_truth")
        return score_by_solution(family, ground_truth, solution_str)
    words = (extra_info.get("words") or "").split()
    return score(family, extra_info["puzzle"], solution_str, partial=partial, words=words or None)


def trl_reward(
    completions: Sequence[Answer],
    data_source: Sequence[str],
    extra_info: Sequence[Mapping[str, Any] | None],
    reward_model: Sequence[Mapping[str, Any] | None] | None = None,
    *,
    partial: bool = False,
    **_other_arguments: object,
) -> list[float | None]:
    """`compute_score` for TRL, which passes a batch's columns by name. Rows of other sources get None."""
    truths = [(model or {}).get("ground_truth", "") for model in reward_model or [None] * len(completions)]
    return [
        compute_score(source, completion, truth, info, partial=partial)
        if source.startswith(SOURCE_PREFIX)
        else None
        for completion, source, truth, info in zip(completions, data_source, truths, extra_info, strict=True)
    ]
