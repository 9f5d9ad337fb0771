"""Any of a user's files, as rows. The content shows the format, since names often don't."""

import io
import re
import tarfile
import zipfile
import zlib
from functools import partial
from pathlib import Path, PurePath

from keybench.data.catalog.archives import gunzip, tar_members, zip_members
from keybench.data.read.columns import ReadOptions, Roles, Row
from keybench.data.read.decoding import decode, read_bytes
from keybench.data.read.folders import Files, data_files, files_below, folder_rows, has_texts
from keybench.data.read.json_rows import json_rows
from keybench.data.read.tables import delimited_rows, find_delimiter, parquet_rows, sheet_rows
from keybench.errors import InputError, name_some

_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_CODE_FENCE = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)  # as chat models write files
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGED = (zipfile.BadZipFile, OSError, tarfile.TarError, zlib.error, EOFError, RuntimeError, ValueError)


def read_rows(path: Path, roles: Roles, main_role: str, options: ReadOptions) -> list[Row] | str:
    """The rows of a file or folder, or the text of a file that is just text."""
    if path.is_dir():
        return _from_files(files_below(path), str(path), roles, main_role, options)
    return _from_bytes(read_bytes(path), str(path), roles, main_role, options)


def _from_bytes(
    content: bytes, place: str, roles: Roles, main_role: str, options: ReadOptions
) -> list[Row] | str:
    suffix = PurePath(place.lower().removesuffix(".gz")).suffix
    members = None
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gunzip(content, place)
        if content.startswith(b"PK\x03\x04"):
            members = zip_members(content, place)
        elif content[257:263] in (b"ustar\0", b"ustar ") and tarfile.is_tarfile(io.BytesIO(content)):
            members = tar_members(content, place)
    except InputError:
        raise
    except _DAMAGED as error:
        raise InputError(f"{place} is damaged, cut off or locked ({error}). Save or copy it again.") from None
    if content.startswith(_OLD_OFFICE) or _WORKBOOK_PARTS.intersection(members or ()):
        return sheet_rows(content, place, roles, main_role, options.sheet)
    if members is not None and "word/document.xml" not in members:  # which `decode` explains
        files = {name.removeprefix("./"): partial(bytes, member) for name, member in members.items()}
        return _from_files(files, place, roles, main_role, options)
    if content.startswith(b"PAR1"):
        return parquet_rows(content, place)
    text = decode(content, options.encoding_of(content), place)
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return json_rows(text, place, roles, main_role, is_lines=suffix in (".jsonl", ".ndjson"))
    if suffix in (".csv", ".tsv", ".tab") or _has_header(text, roles):
        return delimited_rows(text, place, roles)
    return text


def _has_header(text: str, roles: Roles) -> bool:
    """Spreadsheets save tables as .txt too. Prose never has a tab between two column names."""
    delimiter, named = find_delimiter(text, roles)
    first_line = text.lstrip().partition("\n")[0].split(delimiter)
    return named > 1 and (delimiter == "\t" or 1 < roles.count(first_line) == len(first_line))


def _from_files(
    files: Files, place: str, roles: Roles, main_role: str, options: ReadOptions
) -> list[Row] | str:
    names = data_files(files)
    if has_texts(files):
        return folder_rows(files, place, options)
    if len(names) == 1 and not names[0].lower().endswith((".zip", ".tar", ".tgz", ".tar.gz")):
        return _from_bytes(files[names[0]](), f"{place}/{names[0]}", roles, main_role, options)
    raise InputError(
        f"{place} holds no text files{f', only {name_some(names)}' if names else ''}. Give a folder of .txt "
        "files, or one JSON Lines, JSON, CSV, TSV, xlsx or Parquet file."
    )
