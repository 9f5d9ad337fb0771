"""Scores on slices of the documents, and recall on kinds of gold phrases."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from keybench.errors import InputError
from keybench.metrics.explain import GoldPhrase
from keybench.report.matches import document_of, explainer_of, prediction_lines
from keybench.report.options import ReportOptions
from keybench.report.sheets import Breakdown, Column, Sheet
from keybench.report.slices import LENGTH, PHRASE_LENGTH, PRESENCE, Slices, by_column, by_length
from keybench.runs.examples import Examples
from keybench.runs.results import Results
from keybench.runs.scores import Counts, Score, facts_of

_LENGTHS = ("1 word", "2 words", "3 words", "4 words or more")
_GOLD_SLICES: dict[str, tuple[tuple[str, ...], Callable[[GoldPhrase], str | None]]] = {
    PHRASE_LENGTH: (_LENGTHS, lambda phrase: _LENGTHS[min(max(phrase.words, 1), len(_LENGTHS)) - 1]),
    PRESENCE: (("present", "reordered", "mixed", "unseen"), lambda phrase: phrase.kind),
}


def breakdowns(results: Results, sheet: Sheet, options: ReportOptions) -> list[Breakdown]:
    facts = sheet.facts
    of_gold = [by for by in options.breakdowns if by in _GOLD_SLICES and facts.task == "keyphrases"]
    of_documents = [by for by in options.breakdowns if by not in of_gold and by in (LENGTH, *facts.columns)]
    if not (sheet.columns and (of_gold or of_documents)):
        return []
    examples = results.examples.get(facts.name)
    if examples is None or not examples.is_whole:
        raise InputError(
            f"report.by needs the documents of {facts.name}, which this folder doesn't hold. "
            "`keybench run --from RUN` makes one that does."
        )
    if {LENGTH, PRESENCE} & {*options.breakdowns} and not any(example.text for example in examples):
        raise InputError(f"report.by: length and presence need the texts of {facts.name}, and it has none.")
    found: list[Breakdown] = []
    for by in of_documents:
        slices = by_length(examples, facts.language) if by == LENGTH else by_column(examples, by)
        found += _on_documents(results, sheet, by, slices)
    for column in sheet.viewpoints if of_gold else ():
        found += _on_gold(sheet, column, of_gold, examples, results.seed, options)
    return sorted(found, key=lambda breakdown: options.breakdowns.index(breakdown.by))


def _column(like: Column, sheet: Sheet, counts: Mapping[str, Counts], size: int, seed: int) -> Column:
    scores = {
        method: Score(
            like.dataset, method, like.metric, own.value(), *own.interval(seed), size, like.signature
        )._replace(sd=own.sd(), runs=len(own.runs))
        for method, own in counts.items()
    }
    column = replace(like, scores=scores, tests=[], marks={})
    rivals = scores.keys() & sheet.rivals
    best = column.best_of(rivals)
    column.best = best if len(best) < len(rivals) else []  # as where none finds an absent phrase
    return column


def _on_documents(results: Results, sheet: Sheet, by: str, slices: Slices) -> Iterator[Breakdown]:
    for column in sheet.columns:
        keys = {method: (column.dataset, method, column.metric) for method in column.scores}
        counts = {method: results.counts[key] for method, key in keys.items() if key in results.counts}
        place = {name: at for own in list(counts.values())[:1] for at, name in enumerate(own.ids)}
        columns = {}
        for name, ids in slices.ids.items():
            if places := [place[each] for each in ids if each in place]:
                taken = {method: own.take(places) for method, own in counts.items()}
                columns[name] = _column(column, sheet, taken, len(places), results.seed)
        if columns:
            yield Breakdown(by, column.metric, columns, "document", slices.is_ordered)


def _on_gold(
    sheet: Sheet, column: Column, bys: list[str], examples: Examples, seed: int, options: ReportOptions
) -> Iterator[Breakdown]:
    """Recall is pooled, since a document has few phrases of each kind; documents are what is resampled."""
    ids = [example.id for example in examples]
    paths = {
        method: cell.seed_predictions or [cell.predictions]
        for method, cell in sheet.cells.items()
        if cell.predictions
    }
    runs = [prediction_lines(path, {*ids}) for own in paths.values() for path in own]
    slices = [(by, name) for by in bys for name in _GOLD_SLICES[by][0]]
    gold, found = np.zeros((len(ids), len(slices))), np.zeros((len(runs), len(ids), len(slices)))
    explainer = explainer_of(sheet, column.metric)
    for at, example in enumerate(examples):
        predictions = [json.loads(lines[example.id])["keyphrases"] for lines in runs]
        phrases, systems = explainer.explain(document_of(example), predictions)
        is_member = np.array(
            [[each.counted and _GOLD_SLICES[by][1](each) == name for by, name in slices] for each in phrases],
            dtype=float,
        ).reshape(len(phrases), len(slices))
        is_found = np.zeros((len(runs), len(phrases)))
        for run, ranked in enumerate(systems):
            is_found[run, list(ranked.hits.values())] = 1
        gold[at], found[:, at] = is_member.sum(axis=0), is_found @ is_member

    metric = f"{column.part}-R@{explainer.cutoff}".removeprefix("-")
    about = facts_of(sheet.facts, metric)
    digits = about.digits if options.digits is None else options.digits
    like = replace(column, metric=metric, facts=about, digits=digits)
    by_method = dict(zip(paths, np.split(found, np.cumsum([*map(len, paths.values())])[:-1]), strict=False))
    columns: dict[str, dict[str, Column]] = {}
    for place, (by, name) in enumerate(slices):
        if len(holders := np.flatnonzero(gold[:, place])):
            sizes, own_ids = gold[holders, place], [ids[at] for at in holders]
            counts = {
                method: Counts(
                    own_ids, np.stack(np.broadcast_arrays(hits[:, holders, place], sizes), -1), "ratio"
                )
                for method, hits in by_method.items()
            }
            columns.setdefault(by, {})[name] = _column(like, sheet, counts, int(sizes.sum()), seed)
    yield from (Breakdown(by, metric, own, "phrase", True) for by, own in columns.items())
