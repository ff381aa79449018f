"""Guards an export against test puzzles in training data, and against a file that is not what it seems."""

import itertools
from collections.abc import Sequence

from gridmill.base.errors import UsageError, log
from gridmill.exports.parts import PART, Part
from gridmill.exports.source import Source
from gridmill.jobs.generate.shares import WHOLE, parse_shares
from gridmill.store.manifest import Recipe


def check_together(parts: Sequence[Part]) -> None:
    """Refuses datasets of one family that would put the same puzzle in splits of different names."""
    for one, other in itertools.combinations(parts, 2):
        first, second = (part.dataset.manifest["recipe"] for part in (one, other))
        if first["job"] == "generate" and _but_for_n(first) == _but_for_n(second) and one.whole.is_whole:
            log.warning(
                "%s and %s have the same recipe and seed, so they share puzzles", one.name, other.name
            )
        shares = [
            parse_shares(given) if (given := r["options"].get("split")) else WHOLE for r in (first, second)
        ]
        if first["family"] != second["family"] or shares == [WHOLE, WHOLE]:
            continue
        if WHOLE in shares:
            whole, divided = (one, other) if shares[0] == WHOLE else (other, one)
            log.warning(
                "%s has no splits, so it may have puzzles of any split of %s", whole.name, divided.name
            )
            continue
        for (name, keys), (other_name, other_keys) in itertools.product(
            *(s.ranges().items() for s in shares)
        ):
            if name != other_name and max(keys[0], other_keys[0]) <= min(keys[1], other_keys[1]):
                raise UsageError(
                    f"the key ranges of the splits conflict: {name} of {one.name} ({shares[0]}) may have "
                    f"puzzles of {other_name} of {other.name} ({shares[1]})\n"
                    "generate both with the same --split, names included, or export them apart"
                )


def _but_for_n(recipe: Recipe) -> Recipe:
    return recipe | {"options": recipe["options"] | {"n": None}}


def warn_of_contents(source: Source, *, is_for_training: bool) -> None:
    """Says which splits and datasets one file gets, where the user may expect others."""
    options, splits = source.options, source.splits
    is_cut = len(source) < sum(len(part.dataset) for part in source.parts)
    held, numbers = dict.fromkeys(splits), {part.number for part in source.parts}
    if is_cut and (len(splits) > 1 or len(numbers) > 1):
        held, numbers = {}, set()
        for batch in source.batches(["split", PART]):
            held |= dict.fromkeys(batch["split"].drop_null().unique().to_pylist())
            numbers.update(batch[PART].unique().to_pylist())
    if len(splits) > 1 and 0 < len(held) < len(splits):
        log.warning(
            "--limit %s keeps only rows of %s, of the splits %s; --split NAME chooses one",
            *(options.limit, " and ".join(held), ", ".join(splits)),
        )
    elif len(held) > 1 and (is_for_training or is_cut):
        log.warning("one file gets the splits %s; --split NAME keeps them apart", ", ".join(held))
    missing = [part.name for part in source.parts if part.number not in numbers and len(part.dataset)]
    if missing and options.shuffle is None:
        log.warning("--limit ends before %s; --shuffle SEED draws from every dataset", ", ".join(missing))
