"""Which columns share a paper table, and how the methods rank in each."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from keybench.metrics.significance import friedman_test, ranks
from keybench.report.options import ReportOptions
from keybench.report.sheets import Column, Sheet, lead

_NAMED_TRAITS = ("protocol", "budget", "language")


class Ranking(NamedTuple):
    columns: list[Column]
    average: dict[str, float]  # best first
    left_out: list[str]
    friedman: tuple[float, float] | None  # the statistic and p


class Panel(NamedTuple):
    """The columns of one paper table."""

    setting: dict[str, Any]  # what sets it apart from another on the same data, such as the protocol
    part: str  # present, absent or neither
    sheets: list[Sheet]
    columns: list[Column]
    leads: list[Column]  # one for each data set
    ranking: Ranking | None

    @property
    def title(self) -> str:
        """Empty if the task has no other table."""
        traits = [f"{name} {value}" for name, value in self.setting.items()]
        return ", ".join([*([f"{self.part} keyphrases"] if self.part else []), *traits])


def _traits(sheet: Sheet) -> dict[str, Any]:
    return {name: getattr(sheet.facts, name) for name in _NAMED_TRAITS} | sheet.facts.protocol_fields


def _varied(sheets: Sequence[Sheet]) -> list[str]:
    """The traits in which two scorings of the same data differ. A protocol's name stands for its fields."""
    varied: set[str] = set()
    for one, other in combinations(sheets, 2):
        if one.facts.hash == other.facts.hash:
            theirs = _traits(other)
            differing = {name for name, value in _traits(one).items() if theirs.get(name, value) != value}
            varied |= differing & {*_NAMED_TRAITS} if "protocol" in differing else differing
    return sorted(varied)


def _paper_columns(sheets: Sequence[Sheet], options: ReportOptions) -> list[Column]:
    """Those of `report.metrics`, or all if it names none of these sheets'."""
    chosen = [
        column
        for sheet in sheets
        for metric in dict.fromkeys(options.metrics or ())
        for column in sheet.columns
        if column.metric == metric
    ]
    return chosen or [column for sheet in sheets for column in sheet.columns]


def _ranking(sheets: Sequence[Sheet], leads: Sequence[Column]) -> Ranking | None:
    """The same data under a second name is no new evidence."""
    hashes = {sheet.facts.name: sheet.facts.hash for sheet in sheets}
    by_data: dict[str, Column] = {}
    for column in sorted(leads, key=lambda column: column.dataset):
        if column.facts.sign and column.values():
            by_data.setdefault(hashes[column.dataset], column)
    values = [
        {method: column.facts.sign * value for method, value in column.values().items()}
        for column in by_data.values()
    ]
    rivals = list(dict.fromkeys(method for sheet in sheets for method in sheet.rivals))
    ranked = [method for method in rivals if all(method in scores for scores in values)]
    if len(values) < 2 or len(ranked) < 2:
        return None
    table = [[scores[method] for method in ranked] for scores in values]
    average = sorted(zip(ranked, ranks(table).mean(axis=0).tolist(), strict=True), key=lambda pair: pair[1])
    friedman = friedman_test(table) if len(ranked) >= 3 else None
    left_out = [method for method in rivals if method not in ranked]
    return Ranking(list(by_data.values()), dict(average), left_out, friedman)


def _panel(
    setting: dict[str, Any], part: str, sheets: Sequence[Sheet], columns: list[Column], options: ReportOptions
) -> Panel:
    own = {
        sheet.facts.name: [each for each in columns if each.dataset == sheet.facts.name] for sheet in sheets
    }
    shown = [sheet for sheet in sheets if own[sheet.facts.name]]
    leads = [column for each in own.values() if (column := lead(each, options))]
    return Panel(setting, part, shown, columns, leads, _ranking(shown, leads))


def panels(sheets: Sequence[Sheet], options: ReportOptions) -> Iterator[Panel]:
    """A table for each way of scoring. Over several data sets, present and absent phrases get one each."""
    varied = _varied(sheets)
    sections: dict[str, tuple[dict[str, Any], list[Sheet]]] = {}
    for sheet in sheets:
        setting = {name: _traits(sheet).get(name) for name in varied}
        sections.setdefault(repr(setting), (setting, []))[1].append(sheet)
    for setting, members in sections.values():
        parts: dict[str, list[Column]] = {}
        for column in _paper_columns(members, options):
            parts.setdefault(column.part if len(members) > 1 else "", []).append(column)
        yield from (_panel(setting, part, members, columns, options) for part, columns in parts.items())
