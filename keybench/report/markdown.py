"""The report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from keybench.report.comparison import compare
from keybench.report.controls import visible
from keybench.report.options import ReportOptions
from keybench.report.outline import Block, outline
from keybench.report.tables import Entry, Table
from keybench.runs.results import Results

# An underscore inside a word is no markup. The rest would start markup, a list, a link or a GitHub mention.
_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=//|\w+:)|(?<=www)\.|(?<!\w)@(?=\w)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_PREFIXES = {"title": "## ", "subtitle": "### ", "note": "- ", "failure": "- "}


def escape(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", visible(text).strip()).translate(_ENTITIES)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def _entry(entry: Entry) -> str:
    text = f"**{escape(entry.text)}**" if entry.is_best else escape(entry.text)
    return " ".join(filter(None, [text + escape(entry.mark), entry.interval]))


def _table(table: Table) -> str:
    lines = [
        [escape(table.corner), *(escape(f"{heading.group} {heading.name}") for heading in table.headings)],
        [":--", *["--:"] * len(table.headings)],
        *([escape(row.label), *map(_entry, row.entries)] for row in table.rows),
    ]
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


def markdown(results: Results, options: ReportOptions) -> str:
    return markdown_blocks(outline(results, compare(results, options)))
