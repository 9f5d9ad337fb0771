"""LaTeX, read by pylatexenc. Formulas within a line stay, and each becomes one token."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from keybench.text.markup.wording import BREAK, SOFT_HYPHEN, Wording, masked

_STYLE = r"emph|text(?:bf|it|sc|tt|rm|sf|sl)?|underline|mbox"
_HEADING = r"title|part|chapter|(?:sub){0,2}section|paragraph|caption|footnote"
_EVIDENCE = re.compile(
    rf"\\(?:{_STYLE}|{_HEADING}|begin|documentclass|usepackage|cite[pt]?|ref|label)\*?[{{\[]"
)
_DOCUMENT = re.compile(r"\\(?:documentclass|begin\{|(?:sub)?section|chapter)|^%", re.MULTILINE)
_PERCENTAGE = re.compile(r"(?<!\\)%")
_ACCENT = re.compile(r"""[`'^"~=.cuvHkrol]|ss|aa|[ao]e""")
_UNREAD = re.compile(
    r"(?:equation|align|gather|multline|eqnarray|displaymath|tabularx?|verbatim|lstlisting|minted|algorithmic"
    r"|tikzpicture|thebibliography|comment)\*?"
)


def is_latex(text: str) -> bool:
    return "\\" in text and bool(_EVIDENCE.search(text))


@cache
def _plain_text() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def wording(text: str) -> str:
    """Without commands, comments, citations, tables, code and displayed formulas."""
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

    # In an abstract with a command or two, "95% of" starts no comment.
    source = text if _DOCUMENT.search(text) else masked(_PERCENTAGE, text)
    shown = Wording(text)
    try:
        _show(LatexWalker(source, tolerant_parsing=True).get_latex_nodes()[0], shown)
    except (LatexWalkerError, RecursionError):  # not LaTeX after all
        return text
    return str(shown)


def _show(nodes: Sequence[Any], shown: Wording) -> None:
    padded: list[Any] = [None, *filter(None, nodes)]
    for before, node in pairwise(padded):
        match type(node).__name__:
            case "LatexSpecialsNode" if node.specials_chars == "~":
                shown.put(node.pos, " ")
            case "LatexMathNode" if node.displaytype == "display":
                pass
            case "LatexCharsNode" | "LatexSpecialsNode" | "LatexMathNode":
                shown.show(node.pos, node.pos + node.len)
            case "LatexGroupNode" if not _is_setting(node, before):
                _show(node.nodelist, shown)
            case "LatexEnvironmentNode" if not _UNREAD.fullmatch(node.environmentname):
                shown.put(node.pos, BREAK)
                _show(node.nodelist, shown)
            case "LatexMacroNode":
                _show_command(node, shown)


def _is_setting(group: Any, before: Any) -> bool:
    """One word after a command that the parser doesn't know, as in \\cref{fig:tides}."""
    is_argument = hasattr(before, "macroname") and not re.fullmatch(f"{_STYLE}|{_HEADING}", before.macroname)
    return is_argument and " " not in group.latex_verbatim()


def _show_command(node: Any, shown: Wording) -> None:
    name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
    if name in ("%", "&", "_", "#", "$"):
        shown.put(node.pos, SOFT_HYPHEN + name)
    elif _ACCENT.fullmatch(name):
        shown.put(node.pos, _plain_text().node_to_text(node)[: node.len].ljust(node.len, SOFT_HYPHEN))
    elif re.fullmatch(_STYLE, name):
        _show(arguments[-1:], shown)
    elif re.fullmatch(f"{_HEADING}|item", name):
        _show(arguments[-1:], shown)
        shown.put(node.pos, BREAK)
        if arguments and arguments[-1]:
            shown.put(node.pos + node.len - 1, BREAK)
