"""`generate`: makes candidates until each split and grade has enough distinct ones, and keeps the first."""

import json
from collections.abc import Sequence

from gridmill.base import seeds
from gridmill.base.errors import UnmetRequestError, log
from gridmill.jobs.generate.checks import GenerateChecks
from gridmill.jobs.generate.exclusion import read_excluded
from gridmill.jobs.generate.leaks import warn_of_shared_solutions
from gridmill.jobs.generate.losers import LoserFinder, winners_in
from gridmill.jobs.generate.options import GenerateOptions, pick_options
from gridmill.jobs.generate.output_files import FileWriter, plan_files
from gridmill.jobs.generate.room import refuse_what_cannot_fit
from gridmill.jobs.generate.rounds import Rounds
from gridmill.jobs.generate.series import fill_series
from gridmill.jobs.generate.shares import WHOLE, crossed
from gridmill.jobs.generate.stops import NEXT_CANDIDATES, next_candidates
from gridmill.jobs.generate.streams import CandidateMaker, Numbering, Round, Stream
from gridmill.jobs.generate.walks import WalkStream
from gridmill.jobs.job import Context, Job, KeyedInputs, Result
from gridmill.jobs.keys.runs import Run, pieces_of
from gridmill.jobs.keys.sorting import Chunk
from gridmill.jobs.packing import file_bytes, pack
from gridmill.puzzle.parts import Generator
from gridmill.runtime.worker import pooled_arena
from gridmill.store.pieces import open_piece


def _make_candidates(
    context: Context[GenerateOptions, Generator], numbering: Numbering
) -> tuple[list[Stream], list[Run]]:
    """Streams with enough winners, and the losers among their candidates."""
    options, generator, scheduler = context.options, context.family_options, context.scheduler
    compared = options.compared(generator)
    if series := generator.series():
        (only,) = _streams(context, numbering, compared)
        _take_over(context, [only])
        fill_series(context, series, only)
        return [only], []
    finder = LoserFinder(context, numbering, compared)
    streams = _streams(context, numbering, compared if finder.excludes_by_key else None)

    if old := _take_over(context, streams):
        finder.add(old)

    walking = [stream.number for stream in streams if isinstance(stream, WalkStream)]
    may_count, has_met_excluded = len(streams) == 1 and compared is not None, False
    while any(stream.unfilled() for stream in streams):
        if may_count and (walking or streams[0].whole.mostly_repeats):
            _require_enough(generator, options)
            may_count = False
        _stop_if_hopeless(streams, options)
        stage = Round(streams, scheduler.progress)
        scheduler.run(stage)
        rejected, repeats = finder.add(stage.chunks())
        stage.record(rejected + repeats, is_discounted=bool(rejected.any()) and finder.may_run_out)
        has_met_excluded |= bool(rejected[walking].any())
    if has_met_excluded:
        log.warning("a walk met excluded puzzles, so its rows are their close relatives; try another --seed")
    return streams, finder.finish()


def _take_over(context: Context[GenerateOptions, Generator], streams: Sequence[Stream]) -> list[Chunk]:
    if not context.earlier:
        return []
    from gridmill.jobs.generate.extension import Extension  # every other command starts sooner without it

    return Extension(context.earlier, context.options, context.scheduler).take_over(streams)


def generate(context: Context[GenerateOptions, Generator]) -> Result:
    options, scheduler = context.options, context.scheduler
    numbering = Numbering(len(options.grades), len(options.split or WHOLE))
    streams, losers = _make_candidates(context, numbering)
    winners = winners_in(scheduler, streams, losers)
    is_needed = scheduler.site.shared and not context.family_options.series()
    notes = {NEXT_CANDIDATES: next_candidates(scheduler, streams, winners, losers)} if is_needed else {}
    planned = list(plan_files(streams, winners, losers, options.grades, file_bytes(scheduler.site)))
    sample = next(chunk.piece for stream in streams for chunk in stream.chunks)
    scheduler.require([sample])
    writer = FileWriter(open_piece(scheduler.site.folder, sample).schema_arrow, numbering, options.split)
    # What the driver itself reads must stay, because a resumed run reads it again.
    frees = scheduler.live_pieces - {sample, *pieces_of(losers)}
    in_turn = sorted(planned, key=lambda file: file.place)  # so that all readers of a piece are neighbours
    written, statuses = pack(scheduler, in_turn, writer.pack, frees)
    by_first_row = {file.first_row: piece for file, piece in zip(in_turn, written, strict=True)}
    files = [by_first_row[file.first_row] for file in planned]
    totals: dict[str, object] = {"status": dict(sorted(statuses.items()))}
    totals |= {
        name: shares.sizes_by_name(options.n)
        for name, shares in {"splits": options.split, **options.quotas()}.items()
        if shares
    }
    if options.split:
        totals["key_ranges"] = options.split.ranges()
    splits = [options.split.names[file.split] for file in planned] if options.split else None
    return Result(writer.schema, files, totals, splits, notes=notes)


def _streams(
    context: Context[GenerateOptions, Generator], numbering: Numbering, compared: str | None
) -> list[Stream]:
    """One stream for each grade. It has the same candidates as a job that asks for that grade alone."""
    options = context.options
    grades, splits = options.grades, options.split or WHOLE
    generators = options.generators(context.family_options)
    numbers_walks = any(generator.numbers_walks() for generator in generators)
    sizes = crossed(grades.sizes(options.n), splits.sizes(options.n))
    explaining = context.family if options.explain else None
    streams: list[Stream] = []
    for number, (grade, generator, wanted) in enumerate(zip(grades.names, generators, sizes, strict=True)):
        key = stream_key(context.family.name, options.seed, generator)
        source = CandidateMaker(generator, key, numbering, splits, compared, numbers_walks, explaining)
        if walker := generator.walker():
            streams.append(WalkStream(number, source, grade, wanted, walker))
        else:
            streams.append(Stream(number, source, grade, wanted))
    return streams


def stream_key(family: str, seed: int, generator: Generator) -> int:
    """The key of a stream's random numbers.

    It ignores options at their defaults, so that adding an option never changes a seed's puzzles. It also
    ignores the names of data files, so that the same word list gives the same rows under any name.
    """
    supply = generator.supply()
    left_out = {*generator.unseeded, *(supply.options if supply else ())}
    chosen = generator.model_dump(mode="json", exclude_defaults=True, exclude=left_out)
    return seeds.key_of(json.dumps([family, seed, chosen], sort_keys=True))


def _require_enough(generator: Generator, options: GenerateOptions) -> None:
    most = generator.population(pooled_arena(options.memory), by_key=options.dedupe == "symmetry")
    if most is not None and most < options.n:
        raise UnmetRequestError(
            f"asked for {options.n:,}, but the distinct ones number only {most:,}\n{_ask_for(most, options)}"
        )


def _stop_if_hopeless(streams: Sequence[Stream], options: GenerateOptions) -> None:
    for stream in streams:
        for split, rounds in enumerate(stream.splits):
            if rounds.kept < rounds.wanted and rounds.is_hopeless:
                raise UnmetRequestError(_shortfall(stream, split, rounds, options))


def _ask_for(count: int, options: GenerateOptions) -> str:
    fewer = "a lower -n or other shares" if options.split or options.quotas() else f"-n {count}"
    if not count and options.excluded():
        return "exclude less, or ask for other puzzles"
    weaker = {"symmetry": "exact", "exact": "none"}.get(options.dedupe)
    return f"ask for {fewer}" + (f", or keep more with --dedupe {weaker}" if weaker and count else "")


def _shortfall(stream: Stream, number: int, rounds: Rounds, options: GenerateOptions) -> str:
    split, wanted = stream.source.splits.names[number], stream.sizes[number]
    kept = wanted - rounds.wanted + rounds.kept  # with those of an earlier run
    which = f" {stream.grade} ones" * bool(stream.grade) + " asked for" + f" in {split}," * bool(split)
    tries = f"{rounds.tried:,} {rounds.nouns[rounds.tried != 1]}"
    reached = f"found {kept:,} of the {wanted:,}{which} in {tries}"
    seen = "repeats or excluded puzzles" if options.excluded() else "repeats"
    if split and not kept and stream.whole.kept:
        return f"{reached}\nso few kinds exist that no key falls in its share; ask for other shares"
    if stream.nearest and not rounds.mostly_repeats:
        lately = f", and none in the last {rounds.tried_since_gain:,}" if rounds.kept else ""
        return f"{reached}{lately}\n{stream.source.generator.advice(min(stream.nearest))}"
    return (
        f"{reached}, and now finds {'only' if rounds.tried_since_gain else 'mostly'} {seen}\n"
        f"there seem not to be so many; {_ask_for(kept, options)}"
    )


GENERATE = Job(
    name="generate",
    summary="Make random puzzles, each with its solution.",
    examples=(
        "sudoku -n 100000 --seed 1 --split train=0.9,test=0.1 -o puzzles",
        "sudoku -n 20 --rating 9-10 -o hardest",
        "sudoku -n 3 --clues 28-32 --symmetry rotate180",
    ),
    options=GenerateOptions,
    family_options=lambda family: family.generator,
    printed=("date", "puzzle"),
    run=generate,
    checks=GenerateChecks,
    growing=("n",),
    growth_option="extend",
    review=warn_of_shared_solutions,
    pick=pick_options,
    preflight=refuse_what_cannot_fit,
    keyed_inputs=KeyedInputs("exclude", GenerateOptions.excluded, read_excluded),
)
