"""The sentences that stand beside the tables, as plain text."""

from collections.abc import Callable, Iterable

from keybench.report.comparison import Column, Comparison, Ranking, Sheet
from keybench.runs.results import Cell

FEW_DATASETS = 3  # as many as a caption names


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, member in pairs:
        if member not in groups.setdefault(key, []):
            groups[key].append(member)
    return groups


def signatures(columns: list[Column]) -> list[tuple[str, str]]:
    """Each distinct signature, after the words that say which columns it is for."""
    datasets = _grouped((column.signature, column.dataset) for column in columns)
    metrics = _grouped((column.signature, column.metric) for column in columns)
    labelled = []
    for signature in datasets:
        others = [column for column in columns if column.signature != signature]
        names = []
        if any(column.dataset not in datasets[signature] for column in others):
            names += datasets[signature]
        if any(column.dataset in datasets[signature] for column in others):
            names += metrics[signature]
        labelled.append((f"Signature for {', '.join(names)}" if names else "Signature", signature))
    return labelled


def description(sheet: Sheet) -> str:
    """What was scored, and how."""
    facts = sheet.facts
    parts = [counted(facts.documents, "document"), f"language {facts.language}"]
    for name, value in (
        ("split", facts.split),
        ("gold", facts.gold),
        ("protocol", facts.metrics and facts.protocol),
    ):
        if value:
            parts.append(f"{name} {value}")
    if facts.budget:
        parts.append(f"budget {facts.budget}")
    sentences = [", ".join(parts) + "."]
    if not facts.metrics:
        sentences.append("The data has no gold, so there are predictions but no scores.")
    for scored in sorted({score.n for column in sheet.columns for score in column.scores.values()}):
        left_out = facts.documents - scored
        sentences.append(
            f"{scored:,} scored, {left_out:,} left out for lack of gold." if left_out else "All were scored."
        )
    if facts.gold_present is not None:
        sentences.append(f"{facts.gold_present:.0%} of the gold phrases occur in the text.")
    return " ".join([*sentences, length_sentence(sheet)])


def length_sentence(sheet: Sheet) -> str:
    return f"Length is the mean number of {sheet.facts.length_unit} returned."


def subject(comparison: Comparison, columns: list[Column]) -> str:
    """What a table of these columns shows."""
    shown = {column.dataset for column in columns}
    datasets = [sheet.facts for sheet in comparison.sheets if sheet.facts.name in shown]
    task = "Keyphrase extraction" if comparison.task == "keyphrases" else "Summarization"
    if not 0 < len(datasets) <= FEW_DATASETS:
        return f"{task} on {counted(len(datasets or comparison.sheets), 'data set')}."
    *others, last = (
        f"{facts.name} ({f'{facts.split} split, ' if facts.split else ''}{counted(facts.documents, 'document')})"
        for facts in datasets
    )
    return f"{task} on {', '.join(others)}{' and ' if others else ''}{last}."


def _cell_remarks(cell: Cell) -> list[str]:
    remarks = []
    if cell.fitted_on:
        remarks.append(f"fitted on {cell.fitted_on}")
    if cell.dropped_from_training:
        remarks.append(
            f"dropped from training {counted(cell.dropped_from_training, 'item')} repeating evaluated text"
        )
    remarks += [f"{flag} in {counted(number, 'document')}" for flag, number in cell.flags.items() if number]
    remarks += cell.report.get("notes", ())
    for title, lines in cell.report.get("curves", {}).items():
        remarks += [
            f"{title} ({name}) from {values[0]:.4g} to {values[-1]:.4g} in {counted(len(values), 'epoch')}"
            for name, values in lines.items()
            if values
        ]
    return remarks


def _by_methods(sheet: Sheet, say: Callable[[Cell], list[str]]) -> list[str]:
    """What is said of several methods is said once."""
    groups = _grouped((remark, method) for method, cell in sheet.cells.items() for remark in say(cell))
    return [f"{', '.join(methods)}: {remark.removesuffix('.')}." for remark, methods in groups.items()]


def notes(sheet: Sheet) -> list[str]:
    return [*sheet.facts.notes, *_by_methods(sheet, _cell_remarks)]


def failures(sheet: Sheet) -> list[str]:
    return [
        f"{method} failed: {' '.join(cell.failure.split())}"
        for method, cell in sheet.cells.items()
        if cell.failure is not None
    ]


def ranking_sentences(ranking: Ranking) -> list[str]:
    metrics = " or ".join(dict.fromkeys(column.metric for column in ranking.columns))
    sentences = [f"Rank is the average over {len(ranking.columns)} data sets, by {metrics}."]
    if ranking.friedman:
        statistic, p = ranking.friedman
        rough = " With so few data sets, that p is rough." if len(ranking.columns) < 5 else ""
        sentences.append(f"Friedman test: chi-squared = {statistic:.1f}, p = {p:.2g}.{rough}")
    if ranking.left_out:
        sentences.append(f"Not ranked, for lack of a score on every data set: {', '.join(ranking.left_out)}.")
    return sentences
