"""Plain text with a line for each document, as rows."""

import re
from collections.abc import Sequence
from pathlib import Path

from keybench.data.catalog.collections.cleaning import lines_of
from keybench.data.model import Document
from keybench.data.predictions.recognition import Recogniser
from keybench.data.read.columns import Row
from keybench.errors import InputError

KEY_COLUMN = "key"
_BEFORE_TAB = re.compile(r"([^\t]*+)\t(.*)")
_BEFORE_SIGN = re.compile(r"([^\s:,;|]+?)(?: ?[:,;|]|[.)]?(?: |$)) *+(.*)")
_LOOKS_LIKE_A_KEY = re.compile(r"[^\s\d]*+\d\S*+")
_SCORE = re.compile(r"-?\d++\.\d++(?:e-?\d++)?\t")  # of the hypothesis, as fairseq prints it
_FEWEST_FOR_CHANCE = 3  # lines; fewer may all start with a document's id or number by chance
# A line can hold its own line breaks only as \n. The exceptions are LaTeX's.
_WRITTEN_BREAK = re.compile(
    r"(?:\\r)?\\(?!(?:nu|ne|neq|neg|nabla|not|notin|ni|nmid|noindent|norm|newline)\b)n"
)


def line_rows(
    text: str, path: Path, column: str, counts: Sequence[int], documents: Sequence[Document] = ()
) -> list[Row]:
    """Blank lines at the end count as far as they make up one of the `counts`. Every line may start with a key."""
    lines = lines_of(text) if text else []
    filled = len(lines)
    while filled and not lines[filled - 1].strip():
        filled -= 1
    if keyed := _keyed(lines[:filled], documents):
        _check_not_phrases([key for key, _ in keyed], documents, path)
        cells = [{KEY_COLUMN: key, column: _unescaped(rest)} for key, rest in keyed]
    else:
        count = max((count for count in counts if filled <= count <= len(lines)), default=filled)
        cells = [{column: _unescaped(line)} for line in lines[:count]]
    return [Row(f"{path}, line {number}", values) for number, values in enumerate(cells, 1)]


def _keyed(lines: list[str], documents: Sequence[Document]) -> list[tuple[str, str]]:
    """Each line's key and the rest, or nothing.

    Before a tab, a key is any word with a digit, an id, or the document's own words. Before another sign, the keys
    must be distinct ids, or number all the lines.
    """
    ids = {document.id for document in documents}
    if pairs := _split(lines, _BEFORE_TAB):
        rows = [Row("", {KEY_COLUMN: key}) for key, _ in pairs]
        if all(key in ids or _LOOKS_LIKE_A_KEY.fullmatch(key) for key, _ in pairs) or _are_texts(
            rows, documents
        ):
            has_scores = all(_SCORE.match(rest) for _, rest in pairs)
            return [(key, rest.partition("\t")[2]) for key, rest in pairs] if has_scores else pairs
    pairs = _split(lines, _BEFORE_SIGN)
    keys = {key for key, _ in pairs}
    numberings = (set(map(str, range(first, len(lines) + first))) for first in (0, 1))
    return (
        pairs if len(keys) == len(lines) >= _FEWEST_FOR_CHANCE and (keys <= ids or keys in numberings) else []
    )


def _check_not_phrases(keys: list[str], documents: Sequence[Document], path: Path) -> None:
    """A document may be named after its topic."""
    texts = {document.id: document.text for document in documents if document.id.isalpha()}
    are_words = [key.casefold() in re.findall(r"\w+", texts.get(key, "").casefold()) for key in keys]
    if 2 * sum(are_words) > len(keys):
        raise InputError(
            f"{path}: {keys[0]!r} could be the document's id, or the start of its line. "
            "Save the file as CSV or JSON Lines, with a column for each."
        )


def _split(lines: list[str], pattern: re.Pattern[str]) -> list[tuple[str, str]]:
    pairs = []
    for line in lines:
        if not (found := pattern.fullmatch(line)):
            return []
        pairs.append((found[1], found[2]))
    return pairs


def _are_texts(rows: list[Row], documents: Sequence[Document]) -> bool:
    """A tab may also divide phrases, of which the first is the title or a gold phrase. A text is longer."""
    is_long = 2 * sum(len(row.values[KEY_COLUMN]) > 50 for row in rows) > len(rows)
    return is_long and Recogniser(documents).first_column(rows, [KEY_COLUMN]) is not None


def _unescaped(line: str) -> str:
    return _WRITTEN_BREAK.sub("\n", line)
