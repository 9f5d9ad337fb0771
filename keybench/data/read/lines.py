"""Plain text with a document a line, and with its gold on the same line of another file."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import median
from typing import Any

from keybench.data.catalog.collections.cleaning import in_order, lines_of
from keybench.data.read.columns import ReadOptions, Row
from keybench.errors import InputError

logger = logging.getLogger(__name__)

# test.source with test.target, test_src.txt with test_trg.txt, src-test.txt with tgt-test.txt, or with test.target2
_SIDE = re.compile(
    r"(?<![a-z])(?:(?P<source>source|src)|(?:target|tgt|trg)(?:[._-]?\d++)?)(?![a-z/])", re.IGNORECASE
)
_NOT_LINES = re.compile(r"\.(?:csv|tsv|json|xlsx?|parquet|gz|zip|pdf|docx|html?)$", re.IGNORECASE)
_WRAPPED_LINE = 120  # characters, at most
_SHORTEST_ABSTRACT = 300  # characters
_FEW, _MANY = 10, 1000  # lines


def aligned_files(names: Iterable[str]) -> dict[str, list[str]]:
    """Each source file that has gold files beside it, with those."""
    sources, targets = {}, defaultdict(list)
    for name in names:
        *_, side = None, *_SIDE.finditer(name, name.rfind("/") + 1)
        if side and not _NOT_LINES.search(name):
            rest = name[: side.start()], name[side.end() :].removesuffix(".tagged")
            if side["source"]:
                sources[rest] = name
            else:
                targets[rest].append(name)
    return {name: in_order(targets[rest]) for rest, name in sources.items() if rest in targets}


def aligned_rows(texts: Mapping[str, str], place: str) -> list[Row]:
    """`texts` holds the source file and then its gold files, by name."""
    (source, sources), *golds = ((name, _lines(text)) for name, text in texts.items())
    for name, lines in golds:
        if len(lines) > len(sources) or len(lines_of(texts[name])) < len(sources):
            raise InputError(
                f"{place}: {source} has {len(sources):,} lines and {name} has {len(lines):,}. "
                "Each document and its gold must stand on the same line of the two files. "
                f"If {source} is one text, give it with --no-lines."
            )
    columns = {"text": sources} | {
        f"target{number if len(golds) > 1 else ''}": lines for number, (_, lines) in enumerate(golds, 1)
    }
    return [
        _row(
            f"{place}, line {index + 1}",
            {name: lines[index] for name, lines in columns.items() if index < len(lines)},
        )
        for index in range(len(sources))
    ]


def line_rows(text: str, place: str) -> list[Row]:
    return [Row(f"{place}, line {number}", {"text": line}) for number, line in enumerate(_lines(text), 1)]


def check_one_document(text: str, place: str, options: ReadOptions, is_scored: bool) -> None:
    """Refuse a text whose lines could each be a document.

    One to extract from or summarize often has a paragraph or a sentence a line, so that takes more of them.
    """
    lines = _whole_lines(text) if options.lines is None else []
    count = len(set(lines))
    is_collection = count >= _MANY or (count >= _MANY // 5 and median(map(len, lines)) >= _SHORTEST_ABSTRACT)
    if is_collection or (is_scored and count >= _FEW):
        raise InputError(
            f"{place} could be one document, or {len(lines):,} with a line each. "
            "Say which: --lines (read.lines=true) or --no-lines (read.lines=false)."
        )
    if count >= 5 * _FEW:
        logger.warning("%s is read as one document. If each of its lines is one, add --lines.", place)


def _whole_lines(text: str) -> list[str]:
    """None of a text that has wrapped lines, or blank lines between its paragraphs."""
    lines = _lines(text)
    filled = [line for each in lines if (line := each.strip())]
    if len(filled) < max(_FEW, 0.9 * len(lines)):
        return []
    sentences = sum(line.endswith((".", "!", "?", "。")) or line[0].isupper() for line in filled)
    return filled if median(map(len, filled)) > _WRAPPED_LINE or sentences > 0.8 * len(filled) else []


def _lines(text: str) -> list[str]:
    """Without the blank ones at the end."""
    return text.rstrip().split("\n") if text.strip() else []


def _row(place: str, lines: dict[str, str]) -> Row:
    """Where each line is a JSON record, as in KP20k's processed files, the records are joined."""
    if not all(line.startswith('{"') for line in lines.values()):
        return Row(place, lines)
    try:
        records: list[dict[str, Any]] = list(map(json.loads, lines.values()))
    except (ValueError, RecursionError):
        return Row(place, lines)
    if len({str(record["id"]) for record in records if "id" in record}) > 1:
        raise InputError(f"{place}: the files have different ids here. Put their lines in the same order.")
    return Row(place, {name: value for record in reversed(records) for name, value in record.items()})
