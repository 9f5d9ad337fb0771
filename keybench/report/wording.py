"""The sentences that stand beside the tables, as plain text."""

from collections.abc import Collection, Iterable, Sequence

from keybench.data.tasks import TASK_FACTS
from keybench.report.comparison import Comparison
from keybench.report.options import ReportOptions
from keybench.report.panels import Ranking
from keybench.report.sheets import Breakdown, Column, Sheet
from keybench.report.slices import LENGTH, PHRASE_LENGTH, PRESENCE
from keybench.runs.results import Cell

FEW_DATASETS = 3  # as many as a caption names
_FEW_METHODS = 3
_BREAKDOWNS = {
    LENGTH: "the document's length",
    PHRASE_LENGTH: "the gold phrase's length",
    PRESENCE: "how the gold phrase occurs in the text",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!", "。")) else f"{text}."


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, member in pairs:
        if member not in groups.setdefault(key, []):
            groups[key].append(member)
    return groups


def signatures(columns: Sequence[Column], options: ReportOptions) -> list[tuple[str, str]]:
    """Each distinct signature, after the words that say which columns it is for."""
    datasets = grouped((column.signature, column.dataset) for column in columns)
    metrics = grouped((column.signature, column.metric) for column in columns)
    labelled = []
    for signature in datasets:
        others = [column for column in columns if column.signature != signature]
        names = []
        if any(column.dataset not in datasets[signature] for column in others):
            names += [options.name(name).partition("[")[0] for name in datasets[signature]]
        if any(column.dataset in datasets[signature] for column in others):
            names += map(options.name, metrics[signature])
        labelled.append((f"Signature for {', '.join(names)}" if names else "Signature", signature))
    return labelled


def _documents(sheet: Sheet) -> str:
    return f"{'the first ' if sheet.facts.limit else ''}{counted(sheet.facts.documents, 'document')}"


def description(sheet: Sheet) -> str:
    """What was scored, and how."""
    facts = sheet.facts
    parts = [_documents(sheet).capitalize(), f"language {facts.language}"]
    for name, value in (
        ("split", facts.split),
        ("gold", facts.gold),
        ("protocol", facts.metrics and facts.protocol),
        ("budget", not sheet.over_budget and facts.budget),
    ):
        if value:
            parts.append(f"{name} {value}")
    sentences = [", ".join(parts) + "."]
    if sheet.over_budget:
        sentences.append(
            f"The summaries share no budget: {joined(sheet.over_budget)} wrote more than {facts.budget}."
        )
    if not facts.metrics:
        sentences.append("The data has no gold, so there are predictions but no scores.")
    sizes = grouped(
        (str(score.n), column.metric) for column in sheet.columns for score in column.scores.values()
    )
    for scored, metrics in sizes.items():
        left_out, by = facts.documents - int(scored), f" by {joined(metrics)}" if len(sizes) > 1 else ""
        sentences.append(
            f"{int(scored):,} scored{by}, {left_out:,} left out for lack of gold."
            if left_out
            else f"All were scored{by}."
        )
    if facts.gold_present is not None:
        sentences.append(f"{facts.gold_present:.0%} of the gold phrases occur in the text.")
    return " ".join(sentences)


def subject(
    comparison: Comparison, sheets: Sequence[Sheet], setting: str = "", known: Collection[str] = ()
) -> str:
    """What a table of these data sets shows."""
    task = TASK_FACTS[comparison.task].heading
    titles = [sheet.title(comparison.options, known) for sheet in sheets]
    data = joined(titles) if len(titles) <= FEW_DATASETS else counted(len(titles), "data set")
    splits = {sheet.facts.split for sheet in sheets}
    facts = [f"{split} split" for split in splits if split and len(splits) == 1]
    is_cut = any(sheet.facts.limit for sheet in sheets)  # then the legend gives the number
    if len(sheets) == 1 and not is_cut:
        facts.append(_documents(sheets[0]))
    elif len(sheets) <= FEW_DATASETS and not is_cut:
        facts.append(joined([f"{sheet.facts.documents:,}" for sheet in sheets]) + " documents")
    brackets = f" ({', '.join(facts)})" if facts else ""
    return f"{task} on {data}{brackets}{f': {setting}' if setting else ''}."


def directed_name(column: Column, options: ReportOptions) -> str:
    return options.name(column.metric) + (" (lower is better)" if column.facts.sign < 0 else "")


def breakdown_title(comparison: Comparison, breakdown: Breakdown) -> str:
    return f"{comparison.options.name(breakdown.metric)} by {_BREAKDOWNS.get(breakdown.by, breakdown.by)}"


def _cell_remarks(cell: Cell) -> list[str]:
    remarks = list(cell.notes)
    if len(cell.seeds) > 1:
        remarks.append(f"the mean over seeds {joined([*map(str, cell.seeds)])}")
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


def notes(sheet: Sheet, options: ReportOptions) -> list[str]:
    """Every decision about the data and the systems. What is said of several methods is said once."""
    groups = grouped(
        (remark, options.name(method))
        for method, cell in sheet.cells.items()
        for remark in _cell_remarks(cell)
    )

    def who(names: list[str]) -> str:
        return (
            f"All {len(names)} methods" if len(names) == len(sheet.cells) > _FEW_METHODS else ", ".join(names)
        )

    return [*sheet.facts.notes, *(f"{who(names)}: {sentence(remark)}" for remark, names in groups.items())]


def failures(sheet: Sheet) -> list[str]:
    return [
        f"{method} failed: {' '.join(cell.failure.split())}"
        for method, cell in sheet.cells.items()
        if cell.failure is not None
    ]


def ranking_sentences(ranking: Ranking, options: ReportOptions) -> list[str]:
    metrics = " or ".join(dict.fromkeys(options.name(column.metric) for column in ranking.columns))
    sentences = [f"Rank is the average over {len(ranking.columns)} data sets, by {metrics}."]
    if ranking.friedman:
        statistic, p = ranking.friedman
        rough = " With so few data sets, that p is rough." if len(ranking.columns) < 5 else ""
        sentences.append(f"Friedman test: chi-squared = {statistic:.1f}, p = {p:.2g}.{rough}")
    if ranking.left_out:
        names = ", ".join(map(options.name, ranking.left_out))
        sentences.append(f"Not ranked, for lack of a score on every data set: {names}.")
    return sentences
