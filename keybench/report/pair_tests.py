"""Which method is best in a column, and which differences are significant."""

from itertools import chain, combinations

import numpy as np

from keybench.metrics.significance import holm, paired_test, resamples_for
from keybench.report.cache import Cache
from keybench.report.sheets import Column, PairTest, Sheet
from keybench.runs.results import Results

BETTER, WORSE, CLEAR_BEST, NEAR_BEST = "+", "-", "*", "~"


def judge(
    column: Column, sheet: Sheet, results: Results, baseline: str | None, alpha: float, cache: Cache
) -> None:
    """Fill in the column's best methods, tests and marks."""
    values, competing = column.values(), set(sheet.rivals)
    rivals = [method for method in values if method in competing]
    # As with extractive methods on absent phrases: where all show 0, none is the best.
    is_empty = column.facts.sign > 0 and {column.text(values[method]) for method in rivals} == {
        column.text(0)
    }
    column.best = [] if is_empty else column.best_of(competing)
    if baseline is None:
        pairs = list(combinations(rivals, 2))
    else:
        pairs = [(method, baseline) for method in rivals if method != baseline and baseline in values]
    column.tests = _tests(column, pairs, results, alpha, cache)
    if column.tests and column.facts.sign and not is_empty:
        column.marks = (
            _marks_of_best(column, rivals, alpha) if baseline is None else _marks_of_change(column, alpha)
        )


def _marks_of_change(column: Column, alpha: float) -> dict[str, str]:
    return {
        test.method: BETTER if column.facts.sign * test.difference > 0 else WORSE
        for test in column.tests
        if test.p_holm <= alpha
    }


def _marks_of_best(column: Column, rivals: list[str], alpha: float) -> dict[str, str]:
    of_best = [test for test in column.tests if test.method == rivals[0]]
    marks = {test.against: NEAR_BEST for test in of_best if test.p_holm > alpha}
    if len(of_best) == len(rivals) - 1:
        marks[rivals[0]] = NEAR_BEST if marks else CLEAR_BEST
    return marks


def _tests(
    column: Column, pairs: list[tuple[str, str]], results: Results, alpha: float, cache: Cache
) -> list[PairTest]:
    """Tests of the pairs whose counts were kept, for the same documents."""
    keys = {method: (column.dataset, method, column.metric) for method in sorted({*chain(*pairs)})}
    counts = {method: results.counts[key] for method, key in keys.items() if key in results.counts}
    if not counts:
        return []
    first = next(iter(counts.values()))
    alike = [method for method, kept in counts.items() if kept.ids is first.ids or kept.ids == first.ids]
    place = {method: number for number, method in enumerate(alike)}
    pairs = [pair for pair in pairs if pair[0] in place and pair[1] in place]
    systems = [counts[method].runs for method in alike]
    numbered = [(place[method], place[against]) for method, against in pairs]
    resamples = resamples_for(len(pairs), alpha)
    settings = repr((first.aggregation, [rows.shape for rows in systems], numbered, results.seed, resamples))
    p_values = np.frombuffer(
        cache(
            chain([settings.encode()], (rows.tobytes() for rows in systems)),
            lambda: paired_test(first.aggregation, systems, numbered, results.seed, resamples).tobytes(),
        )
    )
    return [
        PairTest(one, other, column.scores[one].value - column.scores[other].value, p, corrected, resamples)
        for (one, other), p, corrected in zip(pairs, p_values.tolist(), holm(p_values).tolist(), strict=True)
    ]
