"""One of a user's files, as rows. The content shows the format, since names often don't."""

import io
import re
import tarfile
from functools import partial
from pathlib import Path, PurePath

from keybench.data.catalog.archives import gunzip, tar_members, zip_members
from keybench.data.catalog.collections.cleaning import in_order
from keybench.data.read.bibliographies import bibliography_rows
from keybench.data.read.columns import ReadOptions, Roles, Row
from keybench.data.read.decisions import Decisions
from keybench.data.read.decoding import DAMAGED, read_bytes
from keybench.data.read.folders import Files, data_files, files_of, folder_rows, paths_at, text_files
from keybench.data.read.json_rows import json_rows
from keybench.data.read.lines import aligned_files, aligned_rows, line_rows
from keybench.data.read.pages import page_text
from keybench.data.read.reading import Reading
from keybench.data.read.shards import check_alike, check_one_split, table_files
from keybench.data.read.tables import delimited_rows, is_table, parquet_rows, sheet_rows
from keybench.errors import InputError, name_some

_JSON_START = re.compile(r'\s*+(?:\{\s*+"|\[\s*+\{)')
_CODE_FENCE = re.compile(r"\s*+```\w*+\n(.*\n)```\s*+", re.DOTALL)  # as chat models write files
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def read_rows(
    path: Path, roles: Roles, main_role: str, options: ReadOptions, decisions: Decisions | None = None
) -> list[Row] | str:
    """The rows of a file or folder, or the text of a file that is just text."""
    reading = Reading(roles, main_role, options, decisions)
    if (paths := paths_at(path, reading.is_for_documents and options.lines is not False)) is not None:
        return _from_files(files_of(paths), str(path), reading)
    return rows_in(read_bytes(path), str(path), reading)


def rows_in(content: bytes, place: str, reading: Reading, name: str | None = None) -> list[Row] | str:
    """Of one file's content. Its `name` is the place, unless it is given."""
    suffix = PurePath((name or place).lower().removesuffix(".gz")).suffix
    if reading.is_for_documents and (page := page_text(content, place, reading)) is not None:
        return [Row(place, {"id": PurePath(place).stem, "text": page})]
    content, members = _unpacked(content, place)
    if content.startswith(_OLD_OFFICE) or _WORKBOOK_PARTS.intersection(members or ()):
        return reading.records(sheet_rows(content, place, reading))
    if members is not None:
        files = {name.removeprefix("./"): partial(bytes, member) for name, member in members.items()}
        return reading.records(_from_files(files, place, reading))
    if content.startswith(b"PAR1"):
        return reading.records(parquet_rows(content, place))
    text = reading.decode(content, place)
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if (rows := _text_rows(text, place, suffix, reading)) is not None:
        return reading.records(rows)
    return text


def _text_rows(text: str, place: str, suffix: str, reading: Reading) -> list[Row] | None:
    """None for a text that is just text."""
    is_named_data = suffix in _TABLE_SUFFIXES + _JSON_SUFFIXES
    if reading.is_for_documents and reading.options.lines is not None and not is_named_data:
        reading.use("lines")
        return line_rows(text, place) if reading.options.lines else None
    if reading.is_for_documents and (records := bibliography_rows(text, place, suffix)) is not None:
        return records
    if suffix in _JSON_SUFFIXES or _JSON_START.match(text):
        return json_rows(text, place, reading.roles, reading.main_role, suffix in (".jsonl", ".ndjson"))
    if suffix in _TABLE_SUFFIXES or is_table(text, reading):
        return delimited_rows(text, place, reading.roles)
    return None


def _unpacked(content: bytes, place: str) -> tuple[bytes, dict[str, bytes] | None]:
    """The content without its compression and, of an archive, the members."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gunzip(content, place)
        if content.startswith(b"PK\x03\x04"):
            return content, zip_members(content, place)
        if content[257:263] in (b"ustar\0", b"ustar ") and tarfile.is_tarfile(io.BytesIO(content)):
            return content, tar_members(content, place)
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(f"{place} is damaged, cut off or locked ({error}). Save or copy it again.") from None
    return content, None


def parts_of(files: Files, place: str, reading: Reading) -> list[list[str]]:
    """The shards in a folder, each as its file or its aligned files. Empty for a folder of texts."""
    names = data_files(files)
    texts, tables = text_files(names), table_files(names)
    if aligned := aligned_files(names):
        parts = [[source, *golds] for source, golds in aligned.items()]
    elif not texts:
        parts = [[name] for name in tables]
    elif len(texts) + len(tables) < len(names) and len(tables) <= len(texts):
        return []  # the texts have gold beside them
    elif _is_export(files, texts[0], place, reading):  # as Web of Science's savedrecs.txt
        parts = [[name] for name in in_order(texts + tables)]
    elif len(tables) >= len(texts):
        raise InputError(
            f"{place} holds both texts ({name_some(texts, 3)}) and data files ({name_some(tables, 3)}). "
            f"Give one file, or choose with a pattern such as '{place}/*{PurePath(tables[0]).suffix}'."
        )
    else:
        return []
    if not parts:
        raise InputError(
            f"{place} holds no text files{f', only {name_some(names)}' if names else ''}. Give a folder of "
            "text, PDF, Word or HTML files, or of JSON Lines, JSON, CSV, TSV, xlsx, Parquet, RIS or BibTeX files."
        )
    check_one_split([source for source, *_ in parts], place)
    read = [name for part in parts for name in part]
    if len(read) > 1:
        how = "line by line" if aligned else "one after the other"
        reading.state(f"Its files are read {how}: {name_some(read)}.")
    if skipped := sorted(set(names) - set(read)):
        reading.state(f"These files are skipped: {name_some(skipped)}.")
    return parts


def _is_export(files: Files, name: str, place: str, reading: Reading) -> bool:
    is_plain = PurePath(name.lower()).suffix in ("", ".txt")
    aside = Reading(reading.roles, reading.main_role, reading.options, Decisions())
    return is_plain and not isinstance(rows_in(files[name](), f"{place}/{name}", aside), str)


def part_rows(contents: dict[str, bytes], place: str, reading: Reading) -> list[Row]:
    """Of one of `parts_of`, with its files' contents by name."""
    if len(contents) > 1:
        if reading.options.lines:
            reading.use("lines")
        return aligned_rows(
            {name: reading.decode(each, f"{place}/{name}") for name, each in contents.items()}, place
        )
    ((name, content),) = contents.items()
    rows = rows_in(content, f"{place}/{name}", reading)
    if isinstance(rows, str):
        raise InputError(f"{place}/{name} is plain text, unlike the files beside it. Move it elsewhere.")
    return rows


def _from_files(files: Files, place: str, reading: Reading) -> list[Row]:
    parts = parts_of(files, place, reading)
    if not parts:
        return folder_rows(files, place, reading)
    shards = {part[0]: part_rows({name: files[name]() for name in part}, place, reading) for part in parts}
    check_alike(shards, place, reading.roles)
    return reading.records([row for rows in shards.values() for row in rows])
