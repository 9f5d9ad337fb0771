"""The report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from keybench.report.comparison import Report
from keybench.report.controls import visible
from keybench.report.outline import Block, outline
from keybench.report.tables import Entry, Table

# An underscore inside a word is no markup. The rest would start markup, a list, a link or a GitHub mention.
_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=//|\w+:)|(?<=www)\.|(?<!\w)@(?=\w)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_PREFIXES = {"title": "## ", "subtitle": "### ", "note": "- ", "failure": "- "}


def escape(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", visible(text).strip()).translate(_ENTITIES)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def _entry(entry: Entry) -> str:
    number = entry.text[:1] == "-" and entry.text[1:2].isdigit()  # no list starts inside a table
    text = f"-{escape(entry.text[1:])}" if number else escape(entry.text)
    score = (f"**{text}**" if entry.is_best else text) + escape(entry.mark)
    parts = [score, entry.sd and f"± {entry.sd}", entry.change and f"({entry.change})", entry.interval]
    return " ".join(filter(None, parts))


def _table(table: Table) -> str:
    names = [escape(" ".join(filter(None, [each.family, each.group, each.name]))) for each in table.headings]
    lines = [[escape(table.corner), *names], [":--", *["--:"] * len(names)]]
    for group, rows in table.sections():
        lines += [[f"*{escape(group)}*", *[""] * len(names)]] if group else []
        lines += [[escape(row.label), *map(_entry, row.entries)] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_blocks(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            parts.append(_table(block))
        else:
            code = f" `{visible(block.code).replace('`', '')}`" if block.code else ""
            parts.append(_PREFIXES.get(block.kind, "") + escape(block.text) + code)
    return re.sub(r"(?m)^(- .*)\n(?=\n- )", r"\1", "\n\n".join(parts)) + "\n"


def markdown(report: Report) -> str:
    return markdown_blocks(outline(report))
