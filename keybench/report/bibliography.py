"""BibTeX for the methods, metrics, data, tests and published figures of a report."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from keybench.files import PACKAGE
from keybench.metrics import seeds
from keybench.metrics.citations import bibtex
from keybench.report.comparison import Comparison, Report
from keybench.report.published import published_figures
from keybench.report.sheets import Column, Sheet
from keybench.report.wording import grouped, joined


def _entries(text: str) -> dict[str, str]:
    entries = (entry.strip() for entry in re.split(r"(?m)^(?=@)", text))
    return {found[1]: entry for entry in entries if (found := re.match(r"@\w+\s*\{\s*([\w:./+-]+)", entry))}


@cache
def _of_methods() -> dict[str, str]:
    return _entries("\n".join(path.read_text("utf-8") for path in sorted(PACKAGE.glob("methods/**/*.bib"))))


def _cited(
    comparison: Comparison, sheets: Sequence[Sheet], columns: Sequence[Column]
) -> Iterator[tuple[str, dict[str, str]]]:
    """What a table calls each thing, with its entries by key."""
    options, known = comparison.options, _of_methods()
    for sheet in sheets:
        for method, cell in sheet.cells.items():
            yield options.name(method), {key: known[key] for key in cell.citations if key in known}
    yield from ((sheet.title(options), _entries(sheet.facts.bibtex)) for sheet in sheets)
    yield from ((options.name(column.metric), _entries(column.facts.bibtex)) for column in columns)
    for number, paper in enumerate(published_figures(sheets, columns, options), 1):
        yield f"P{number}", _entries(paper.bibtex)
    if any(score.runs > 1 for column in columns for score in column.scores.values()):
        yield "the test with seeds", _entries(bibtex(seeds.CITATIONS))


def table_citations(
    comparison: Comparison, sheets: Sequence[Sheet], columns: Sequence[Column]
) -> dict[str, list[str]]:
    """Things that have the same sources are named together."""
    names = grouped(
        (",".join(entries), name) for name, entries in _cited(comparison, sheets, columns) if entries
    )
    return {joined(own): keys.split(",") for keys, own in names.items()}


def bibliography(report: Report) -> str:
    cited: dict[str, str] = {}
    for comparison in report.comparisons:
        for sheet in comparison.sheets:
            for _, entries in _cited(comparison, [sheet], sheet.columns):
                cited |= entries
    return "\n".join(f"{cited[key]}\n" for key in sorted(cited))
