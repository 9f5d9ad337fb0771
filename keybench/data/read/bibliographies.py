"""The exports of reference managers and databases, as rows: RIS, Web of Science's tagged text and BibTeX."""

import logging
import re
from collections.abc import Iterable
from typing import Any

from keybench.data.limits import LATEX_CHARACTERS
from keybench.data.read.columns import Row
from keybench.errors import InputError

_HEAD = 2000  # characters
_RIS_START = re.compile(r"^TY  - ", re.MULTILINE)
# Also as a word processor leaves it. The parser would take such a line for more of the field before.
_RIS_TAG = re.compile(r"^([A-Z][A-Z\d])[ \xa0]{2}[-–—][ \xa0]?", re.MULTILINE)
_WOS_START = re.compile(r"\s*+(?:FN [^\n]*+\nVR \d|PT [A-Z]\n[A-Z][A-Z\d] )")
_BIBTEX_START = re.compile(r"(?:\s|%[^\n]*+|Scopus\n|EXPORT DATE[^\n]*+)*+@[a-zA-Z]++ ?\{")
_UNREAD_START = re.compile(r"\s*+(?:PMID- ++\d|%0 [A-Z])")  # PubMed's and EndNote's own formats
_WOS_LISTS = ("AU", "AF", "CR", "C1")  # a line is an entry, where in other fields it is only wrapped
# Exports leave these bare, where LaTeX would read a comment, a table's column or the start of a formula.
_BARE_SIGN = re.compile(r"(\$[^$\d][^$]{0,200}\$|\$[^$\s]{1,40}\$|\\.)|([%&#$])")
_ESCAPED_SIGN = re.compile(r"\\[%&#$_]")
_LATEX_FIELDS = ("title", "abstract", "keywords", "author_keywords")


def bibliography_rows(text: str, place: str, suffix: str) -> list[Row] | None:
    """None for any other kind of text."""
    if suffix == ".ris" or (_RIS_START.search(text, 0, _HEAD) and "\nER  -" in text):
        records = _ris(text, place)
    elif _WOS_START.match(text):
        records = _web_of_science(text, place)
    elif suffix in (".bib", ".bibtex") or _BIBTEX_START.match(text):
        records = _bibtex(text, place)
    elif _UNREAD_START.match(text):
        raise InputError(f"{place} is in PubMed's or EndNote's own format. Export it as RIS, BibTeX or CSV.")
    else:
        return None
    if records and not any(record.get("abstract") or record.get("AB") for record in records):
        # Titles alone would be scored unseen. Without the column, the user is asked which is the text.
        records = [
            {name: record[name] for name in record if name not in ("abstract", "AB")} for record in records
        ]
    return [Row(f"{place}, record {number}", record) for number, record in enumerate(records, 1)]


def _ris(text: str, place: str) -> list[dict[str, Any]]:
    import rispy

    records, text = [], _RIS_TAG.sub(r"\1  - ", text)
    for fields in _tagged(text, place, rispy.RisParser, _RIS_TAG.findall(text)):
        title, abstract = (
            " ".join(fields.pop(tag, ()) or fields.pop(other, ()))
            for tag, other in (("TI", "T1"), ("AB", "N2"))
        )
        keywords = [keyword for line in fields.pop("KW", ()) for keyword in line.split(";") if keyword]
        others = {rispy.TAG_KEY_MAPPING.get(tag, tag): "; ".join(lines) for tag, lines in fields.items()}
        records.append({**others, "title": title, "abstract": abstract, "keywords": keywords})
    return _with_usable_ids(records)


def _web_of_science(text: str, place: str) -> list[dict[str, Any]]:
    """Under the same names as in its tab-separated export."""
    import rispy

    return [
        {"TI": "", "AB": ""}
        | {tag: ("; " if tag in _WOS_LISTS else " ").join(lines) for tag, lines in fields.items()}
        for fields in _tagged(text, place, rispy.WokParser, (line[:2] for line in text.split("\n")))
    ]


def _tagged(text: str, place: str, parser: Any, tags: Iterable[str]) -> list[dict[str, list[str]]]:
    """The lines under each tag. The parser would drop a record that lacks its end, or join it to the next."""
    names = {tag: tag for tag in (*tags, parser.START_TAG)}
    lines = [line for line in text.replace("\ufeff", "").split("\n") if line.strip()]
    reader = parser(mapping=names, list_tags=set(names), delimiter_tags_mapping={})
    starts = sum(reader.parse_line(line)[0] == parser.START_TAG for line in lines)
    try:
        records = reader.parse_lines(iter(lines))
    except KeyError:
        records = []
    if len(records) != starts:
        raise InputError(
            f"{place} is cut off or damaged: of its {starts:,} records, {len(records):,} are whole. "
            "Each must end in a line with the tag ER. Export it again."
        )
    return [{**record, parser.START_TAG: [record[parser.START_TAG]]} for record in records]


def _bibtex(text: str, place: str) -> list[dict[str, Any]]:
    import bibtexparser
    from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry, ParsingFailedBlock

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # it would report failed blocks a second time
    records = []
    block: Any
    for block in bibtexparser.parse_string(text).blocks:
        if isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock):
            block = block.ignore_error_block
        elif isinstance(block, ParsingFailedBlock):
            raise InputError(
                f"{place}, line {(block.start_line or 0) + 1}: not valid BibTeX. Check its braces."
            )
        if isinstance(block, Entry):
            fields = _fields(block.fields, f"{place}, line {(block.start_line or 0) + 1}")
            records.append(
                {"title": "", "abstract": "", **fields, "id": block.key, "entry_type": block.entry_type}
            )
    if any("author_keywords" in record for record in records):  # then `keywords` are Scopus's index terms
        for record in records:
            record["index_keywords"] = record.pop("keywords", "")
    return _with_usable_ids(records)


def _fields(fields: Iterable[Any], place: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for field in fields:
        name, value = field.key.lower(), " ".join(str(field.value).split())
        if name in _LATEX_FIELDS and len(value) > LATEX_CHARACTERS:
            raise InputError(
                f"{place}: the {name} has {len(value):,} characters, and the limit in BibTeX is "
                f"{LATEX_CHARACTERS:,}. Save long texts as JSON Lines or CSV."
            )
        if value.startswith('"') and value.endswith('"') and value.count('"') == 2:
            value = value[1:-1]
        value = _without_latex(value) if name in _LATEX_FIELDS else value.replace("{", "").replace("}", "")
        values[name] = f"{values[name]}; {value}" if name in values else value
    return values


def _without_latex(value: str) -> str:
    plain = _ESCAPED_SIGN.sub("", value)
    if "\\" not in plain and "$" not in plain:  # as in most fields, which then need no slow parser
        return value.replace("{", "").replace("}", "").replace("\\", "")
    from pylatexenc.latex2text import LatexNodes2Text

    escaped = _BARE_SIGN.sub(lambda sign: sign[1] or f"\\{sign[2]}", value)
    try:
        return " ".join(LatexNodes2Text().latex_to_text(escaped).split())
    except (RecursionError, LookupError, TypeError, ValueError, AttributeError):
        return value  # a command lacks its arguments


def _with_usable_ids(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Databases make up keys such as Wang2020, which repeat. Then the records go by their numbers."""
    if len({record.get("id") for record in records} - {None, ""}) < len(records):
        for record in records:
            record["key"] = record.pop("id", "")
    return records
