"""Markdown, read by markdown-it. Its tokens have lines but no columns, so their texts are looked up."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from keybench.text.markup.wording import Wording, line_starts, masked

_FRONT_MATTER = re.compile(
    r"---\r?\n(?=[\w-]++:)(?:(?:[\w-]++:|[-# \t]).*+\n|\r?\n)*?(?:---|\.\.\.)\r?(?:\n|\Z)"
)
_MARK = re.compile(r"[#`*_~|]|\][(:]")
_EVIDENCE = re.compile(
    r"""(?=[\#`*_~|\[ ])(?:
    ^\#{1,6}[ ]\S
    |^[ ]{0,3}(?:```|~~~\w)
    |^\|?[ ]?:?-{3,}+:?[ ]?\|  # under a table's first row
    |^\[[^\[\]\n]++\]:[ ]https?:
    |(?<![\w\]])\[[^\[\]]*+\]\([^()\s]*+[( )]
    |(?<![\w`])`[^`\s'][^`\n']*+`(?![\w`])
    |(?<![A-Za-z0-9*])\*\*[^\s*][^*]*+(?<=\S)\*\*
    |(?<![^\s(])(?:\*\w[^*\n]*+(?<=[\w.!?])\*|_[^\W_][^_\n]*+(?<=\S)_|__\w[^_\s]*+[ ][^_\n]++__|~~\w[^~\n]*+~~)(?!\w)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_PYTHON_NAMES = {
    *dir(type),
    *dir(list),
    "__main__",
    "__file__",
    "__all__",
    "__version__",
    "__enter__",
    "__exit__",
}
# Python's special names, which Markdown would set in bold, and runs of marks that the parser takes long over.
_NO_MARKUP = re.compile(
    rf"\0|{'|'.join(sorted(n for n in _PYTHON_NAMES if n[0] == '_'))}|[][()*_!<>`~&\\]{{100,}}"
)
_SHOWN = ("text", "text_special", "code_inline", "html_inline")


def is_markdown(text: str) -> bool:
    return bool(_FRONT_MATTER.match(text) or (_MARK.search(text) and _EVIDENCE.search(text)))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # Indented lines are more often prose than code. HTML's entities are decoded later, in place.
    return MarkdownIt().enable(["table", "strikethrough"]).disable(["code", "entity", "text_join"])


def wording(text: str) -> str:
    """Without front matter, fenced code, images, the addresses of links, and marks."""
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :].rjust(len(text), "\n")
    source, shown, cursor = masked(_NO_MARKUP, text), Wording(text), 0
    lines = line_starts(text, r"\r\n?|\n")
    for (first, after), piece in _pieces(_parser().parse(source)):
        cursor, end = max(cursor, lines[first]), lines[after]
        # The parser rewrites line ends and escaped bars.
        for part in [piece] if source.find(piece, cursor, end) >= 0 else re.findall(r"[^\s|]+", piece):
            if (start := source.find(part, cursor, end)) >= 0:
                cursor = start + len(part)
                shown.show(start, cursor)
    return str(shown)


def _pieces(tokens: list[Any]) -> Iterator[tuple[list[int], str]]:
    """The texts to show, in order, each with its range of lines."""
    lines = [0, 0]
    padded: list[Any] = [None, *tokens]
    for before, token in pairwise(padded):
        lines = token.map or lines
        if token.type == "inline":
            yield from ((lines, child.content) for child in token.children if child.type in _SHOWN)
        elif token.type == "html_block" or (token.type == "fence" and _is_unclosed(token)):
            yield lines, token.content
        elif token.type == "list_item_open" and token.info:
            yield lines, token.info + token.markup
        elif token.type in ("th_open", "td_open") and before and before.type != "tr_open":
            yield lines, "|"


def _is_unclosed(fence: Any) -> bool:
    """Such a fence would hide the rest of the text."""
    return len(fence.content.splitlines()) == fence.map[1] - fence.map[0] - 1
