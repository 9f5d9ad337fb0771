"""Tables in LaTeX. They need the package booktabs and nothing else."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keybench.report import wording
from keybench.report.comparison import Report
from keybench.report.controls import visible
from keybench.report.latex_text import CHARACTER_MACRO, escape, width
from keybench.report.options import ReportOptions
from keybench.report.pair_tests import BETTER, CLEAR_BEST, NEAR_BEST, WORSE
from keybench.report.score_tables import paper_tables
from keybench.report.tables import Caption, Entry, Legend, Row, Table

_MARKS = {BETTER: "+", WORSE: "-", CLEAR_BEST: "*", NEAR_BEST: r"\sim"}
_MACROS = r"""% Needs \usepackage{booktabs}.

% A place where a signature may break. The two glues cancel if the line goes on.
\providecommand{\keybenchbreak}{\nobreak\hskip0pt plus 1fil\penalty0\hskip0pt plus -1fil\relax}
% Sets a table as large as fits: with narrower gaps, then in smaller type, then scaled if graphicx is loaded.
\providecommand{\keybenchfit}[1]{%
  \sbox0{\small\tabcolsep4.5pt #1}%
  \ifdim\wd0>\linewidth\sbox0{\footnotesize\tabcolsep2.5pt #1}\fi
  \ifdim\wd0>\linewidth\sbox0{\scriptsize\tabcolsep2pt #1}\fi
  \ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\scriptsize\tabcolsep2pt #1}}\fi\fi
  \makebox[\linewidth]{\usebox0}}"""
# In points: one column of an ACL paper, which is the narrowest in use, and its page.
_COLUMN_WIDTH, _PAGE_WIDTH = 219, 455
_GAP = 5
_BOLD, _MINOR = 1.1, 0.8  # the widths of these types, as shares of the usual
_MOST_ROWS = 32


def _mark(mark: str) -> str:
    return f"$^{{{_MARKS[mark]}}}$"


def _minor(entry: Entry) -> str:
    """What follows the score in small type."""
    parts = [entry.sd and f"±{entry.sd}", entry.change and f"({entry.change})", entry.interval]
    return " ".join(filter(None, parts))


def _widest_minor(table: Table, place: int) -> str:
    return max((_minor(row.entries[place]) for row in table.rows), key=len, default="")


def _subscript(minor: str) -> str:
    return "_{" + minor.replace("±", r"\pm").replace(" ", r"\,") + "}"


def _shortfall(minor: str, widest: str) -> str:
    """Characters as wide as what `minor` lacks. All digits have one width, and so have both signs."""
    own, wanted = (Counter(re.sub(r"\d", "0", text).replace("-", "+")) for text in (minor, widest))
    return "".join((wanted - own).elements())


def _entry(entry: Entry, widest_minor: str) -> str:
    """The marks and small type take equal room in each row, so that the digits line up."""
    text = escape(entry.text) or "--"
    if text[0] == "-" and text[1:2].isdigit():
        text = f"$-${text[1:]}"
    text = rf"\textbf{{{text}}}" if entry.is_best else text
    if minor := _minor(entry):
        text += f"${_subscript(minor)}" + (f"^{{{_MARKS[entry.mark]}}}$" if entry.mark else "$")
    elif entry.mark:
        text += rf"\rlap{{{_mark(entry.mark)}}}"
    if padding := _shortfall(minor, widest_minor):
        text += rf"\hphantom{{${_subscript(padding)}$}}"
    return text


def _name(row: Row) -> str:
    return escape(row.name) + (rf"\textsuperscript{{{','.join(row.codes)}}}" if row.codes else "")


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _head(table: Table) -> Iterator[str]:
    for spans in table.spans():
        yield _line(["", *(rf"\multicolumn{{{size}}}{{c}}{{{escape(name)}}}" for name, size in spans)])
        rules, first = [], 2
        for name, size in spans:
            rules += [rf"\cmidrule(lr){{{first}-{first + size - 1}}}"] if name else []
            first += size
        yield " ".join(rules)
    names = [escape(table.corner.capitalize())]
    for place, heading in enumerate(table.headings):
        name = escape(heading.name[0].upper() + heading.name[1:] if heading.meaning else heading.name)
        names.append(rf"\multicolumn{{1}}{{c}}{{{name}}}" if _widest_minor(table, place) else name)
    yield _line(names)


def _tabular(table: Table) -> Iterator[str]:
    places = range(len(table.headings))
    minors = [_widest_minor(table, place) for place in places]
    yield rf"\keybenchfit{{\begin{{tabular}}{{l{'r' * len(places)}}}"
    yield r"\toprule"
    yield from _head(table)
    for group, rows in table.sections():
        yield r"\midrule"
        if group:
            yield _line([rf"\multicolumn{{{len(places) + 1}}}{{l}}{{\textit{{{escape(group)}}}}}"])
        yield from (_line([_name(row), *map(_entry, row.entries, minors)]) for row in rows)
    yield from (r"\bottomrule", r"\end{tabular}}")


def _widths(table: Table) -> list[float]:
    groups = [heading.group for heading in table.headings]
    return [
        _GAP
        + max(
            width(heading.name),
            width(heading.group) / groups.count(heading.group),
            _BOLD * max((width(row.entries[place].text) for row in table.rows), default=0)
            + _MINOR * width(_widest_minor(table, place)),
        )
        for place, heading in enumerate(table.headings)
    ]


def _signatures(table: Table, options: ReportOptions) -> Iterator[str]:
    for label, signature in table.signatures or wording.signatures(table.columns, options):
        breakable = r"|\keybenchbreak{}".join(map(escape, signature.split("|")))
        yield f"% {visible(signature)}"
        yield rf"{escape(label)}: \keybenchbreak{{}}\texttt{{{breakable}}}."


def _caption_lines(caption: Caption) -> tuple[list[str], list[str]]:
    """What the reader needs, and the small print."""
    sources = "; ".join(
        rf"{escape(name)}~\cite{{{','.join(keys)}}}" for name, keys in caption.citations.items()
    )
    return (
        [escape(caption.subject), *caption.legend.essentials(escape, _mark)],
        [*map(escape, caption.legend.details), *([f"Sources: {sources}."] if sources else [])],
    )


def _float(
    table: Table, environment: str, caption: list[str], details: list[str], label: str, options: ReportOptions
) -> str:
    details = [*details, *_signatures(table, options)]
    is_note = options.signature == "note" and details
    text = "\n".join(caption if is_note else caption + details)
    note = [r"\par\smallskip{\scriptsize\raggedright", *details, r"\par}"] if is_note else []
    lines = [
        rf"\begin{{{environment}}}",
        r"\centering",
        *_tabular(table),
        *note,
        rf"\caption[{{{caption[0]}}}]{{{text}}}",
        *([rf"\label{{{label}}}"] if label else []),
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _floats(table: Table, options: ReportOptions) -> list[str]:
    """Several, where the table is too wide or too long for one."""
    caption = table.caption or Caption("", table.corner.capitalize(), Legend())
    names = _GAP + max(width(row.name + ",".join(row.codes)) for row in [*table.rows, Row(table.corner, [])])
    room = _COLUMN_WIDTH if options.width == "column" else _PAGE_WIDTH
    floats: list[str] = []
    for part in table.split(_widths(table), max(room - names, room / 2)):
        is_narrow = options.width == "auto" and names + sum(_widths(part)) <= _COLUMN_WIDTH
        environment = "table" if is_narrow or options.width == "column" else "table*"
        for start in range(0, len(part.rows), _MOST_ROWS):
            (text, details), label = _caption_lines(caption), caption.label
            if floats and label:
                text = [escape(caption.subject), rf"This continues Table~\ref{{{label}}}, which explains it."]
                details, label = [], f"{label}-{len(floats) + 1}"
            page = replace(part, rows=part.rows[start : start + _MOST_ROWS])
            floats.append(_float(page, environment, text, details, label, options))
    return floats


def latex_tables(tables: Sequence[Table], options: ReportOptions) -> str:
    floats = [text for table in tables for text in _floats(table, options)]
    if not floats:
        return "% The run has no scores.\n"
    macro = [CHARACTER_MACRO] if any(r"\keybenchchar{" in text for text in floats) else []
    return "\n\n".join([_MACROS, *macro, *floats]) + "\n"


def latex(report: Report) -> str:
    return latex_tables([table for *_, table in paper_tables(report)], report.options)
