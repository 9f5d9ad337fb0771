"""The paper table in LaTeX. It needs the package booktabs and nothing else."""

import re
import unicodedata
from dataclasses import replace
from itertools import groupby

from keybench.report import wording
from keybench.report.comparison import BETTER, CLEAR_BEST, NEAR_BEST, WORSE, Comparison, compare
from keybench.report.controls import visible
from keybench.report.options import ReportOptions
from keybench.report.tables import Entry, Heading, Row, Table, legend, mean_length, paper_table
from keybench.runs.results import Results

_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # `\\` would take them as its own
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
}
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_IN_EVERY_FONT = "ßæÆœŒøØłŁı–—‘’“”¡¿"
_MARKS = {BETTER: "+", WORSE: "-", CLEAR_BEST: "*", NEAR_BEST: r"\sim"}
_CHARACTER_MACRO = (
    "% pdfLaTeX shows other scripts as code points; XeLaTeX and LuaLaTeX show the characters.\n"
    r"\providecommand{\keybenchchar}[2]{\ifdefined\Umathcode#1\else{\tiny[U+#2]}\fi}"
)
# A line that ends here is left short, and one that goes on gets no gap: the two glues cancel.
_RAGGED_BREAK = r"\keybenchbreak{}"
_BREAK_MACRO = (
    r"\providecommand{\keybenchbreak}{\nobreak\hskip0pt plus 1fil\penalty0\hskip0pt plus -1fil\relax}"
)
# In points, at \small: the space around a column, one column of an ACL paper, and a page.
_GAP, _COLUMN_WIDTH, _PAGE_WIDTH = 9, 219, 430
_WIDTHS = (("fijl.,:[]'-() ", 3), ("rstI", 3.8), ("abcdeghknopquvxyz0123456789_/", 4.9), ("mMW%", 8.5))
_WIDE, _CODE_POINT, _BOLD = 7, 30, 1.15
_LENGTH = "length"
_MOST_ROWS = 32


def _character(character: str) -> str:
    if character.isascii():
        return _SPECIAL.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    is_accented = len(parts) == 2 and parts[0].isascii() and parts[1] in _ACCENTS and ord(character) < 0x180
    if character in _IN_EVERY_FONT or is_accented:
        return character
    return rf"\keybenchchar{{{character}}}{{{ord(character):04X}}}"


def escape(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", visible(text))))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # doubled, these would join into one sign


def _width(text: str) -> float:
    """In points, as Computer Modern sets it, which is wider than Times."""
    letters = (next((size for group, size in _WIDTHS if letter in group), _WIDE) for letter in text)
    return sum(letters) + _CODE_POINT * escape(text).count(r"\keybenchchar{")


def _label(comparison: Comparison) -> str:
    """Named after the data, so that the tables of several runs can stand in one paper."""
    names = [sheet.facts.name for sheet in comparison.sheets[: wording.FEW_DATASETS]]
    return "-".join(re.findall(r"[a-z0-9]+", " ".join([comparison.task, *names]).lower()))


def _mark(mark: str) -> str:
    return f"$^{{{_MARKS[mark]}}}$"


def _entry(entry: Entry) -> str:
    text = rf"\textbf{{{entry.text}}}" if entry.is_best else entry.text or "--"
    return text + (rf"\rlap{{{_mark(entry.mark)}}}" if entry.mark else "")


def _row(row: Row) -> str:
    codes = rf"\textsuperscript{{{','.join(row.codes)}}}" if row.codes else ""
    return " & ".join([escape(row.name) + codes, *map(_entry, row.entries)]) + r" \\"


def _tabular(table: Table) -> list[str]:
    groups, rules, column = [""], [], 2
    for group, members in groupby(heading.group for heading in table.headings):
        size = len(list(members))
        groups.append(rf"\multicolumn{{{size}}}{{c}}{{{escape(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{column}-{column + size - 1}}}")
        column += size
    lines = [
        rf"\makebox[\linewidth]{{\begin{{tabular}}{{l{'r' * len(table.headings)}}}",
        r"\toprule",
        " & ".join(groups) + r" \\",
        " ".join(rules),
        " & ".join(["Method", *(escape(heading.name) for heading in table.headings)]) + r" \\",
    ]
    for _, rows in groupby(table.rows, lambda row: bool(row.source)):
        lines += [r"\midrule", *map(_row, rows)]
    return [*filter(None, lines), r"\bottomrule", r"\end{tabular}}"]


def _caption(comparison: Comparison, table: Table) -> str:
    columns = [heading.column for heading in table.headings if heading.column]
    caption = [
        escape(wording.subject(comparison, columns)),
        *legend(comparison, [table], escape, _mark),
        "The best score of each column is in bold.",
    ]
    others = [heading.name for heading in table.headings if not heading.column]
    if _LENGTH in others:
        caption.append(escape(wording.length_sentence(comparison.sheets[0])))
    if comparison.ranking and others:
        caption += map(escape, wording.ranking_sentences(comparison.ranking))
    for label, signature in wording.signatures(columns):
        breakable = f"|{_RAGGED_BREAK}".join(map(escape, signature.split("|")))
        caption += [f"% {visible(signature)}", rf"{escape(label)}: {_RAGGED_BREAK}\texttt{{{breakable}}}."]
    return "\n".join(caption)


def _with_lengths(comparison: Comparison, table: Table) -> Table:
    """An outside system may return fewer phrases than ours, which raises its precision."""
    (sheet, *others) = comparison.sheets
    has_outside = any("outside" in cell.marks for cell in sheet.cells.values())
    if others or comparison.task != "keyphrases" or not has_outside:
        return table
    rows = [
        row._replace(entries=[*row.entries, Entry("" if row.source else mean_length(sheet.cells[row.name]))])
        for row in table.rows
    ]
    return Table(table.corner, [*table.headings, Heading(_LENGTH, sheet.facts.name)], rows)


def _tables(comparison: Comparison) -> list[str]:
    table = _with_lengths(comparison, paper_table(comparison, comparison.paper_columns))
    sizes = {
        heading.group: sum(other.group == heading.group for other in table.headings)
        for heading in table.headings
    }

    def widths(part: Table) -> list[float]:
        return [
            _GAP
            + max(
                _width(heading.name),
                _width(heading.group) / sizes[heading.group],
                *(_BOLD * _width(row.entries[place].text) for row in part.rows),
            )
            for place, heading in enumerate(part.headings)
        ]

    labels = [_width(row.name) + _width(",".join(row.codes)) for row in table.rows]
    names = _GAP + max(_width("Method"), *labels)
    floats: list[str] = []
    for part in table.split(widths(table), max(_PAGE_WIDTH - names, _COLUMN_WIDTH)):
        environment = "table" if names + sum(widths(part)) <= _COLUMN_WIDTH else "table*"
        for start in range(0, len(part.rows), _MOST_ROWS):
            page = replace(part, rows=part.rows[start : start + _MOST_ROWS])
            lines = [
                rf"\begin{{{environment}}}",
                r"\centering\small\setlength{\tabcolsep}{4.5pt}",
                *_tabular(page),
                rf"\caption[Scores for {comparison.task}]{{{_caption(comparison, page)}}}",
                rf"\label{{tab:{_label(comparison)}{f'-{len(floats) + 1}' if floats else ''}}}",
                rf"\end{{{environment}}}",
            ]
            floats.append("\n".join(lines))
    return floats


def latex_tables(comparisons: list[Comparison]) -> str:
    floats = [text for comparison in comparisons if comparison.paper_columns for text in _tables(comparison)]
    if not floats:
        return "% The run has no scores.\n"
    macro = [_CHARACTER_MACRO] if any(r"\keybenchchar{" in text for text in floats) else []
    return "\n\n".join([r"% Needs \usepackage{booktabs}.", _BREAK_MACRO, *macro, *floats]) + "\n"


def latex(results: Results, options: ReportOptions) -> str:
    return latex_tables(compare(results, options))
