"""Delimited text, spreadsheets and Parquet, as rows."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

from keybench.data.limits import COLUMNS
from keybench.data.read.columns import Roles, Row
from keybench.data.read.reading import Reading
from keybench.errors import InputError, name_some, unknown_name

Line = tuple[int, Sequence[Any]]  # its number in the file, and its cells

# The tab is first so that it wins for a single column, in which commas are just text.
_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30  # lines
_HEAD_CHARACTERS = 100_000
_PARQUET_ROWS = 512  # at a time
_LONGEST_NAME = 6  # words
_INNER_TAB = re.compile(r"(?<![-•*.)])\t")  # not that after a bullet or a paragraph's number
_R_VALUE = re.compile(r"NA|NaN|TRUE|FALSE|-?Inf|[-+\d.,:e ]*")


def find_delimiter(text: str, roles: Roles) -> tuple[str, int]:
    """The delimiter under which a line near the top names the most roles, and how many those are."""
    head = _head(text)

    def fit(delimiter: str) -> tuple[int, int]:
        lines = [line.split(delimiter) for line in head] or [[]]
        header = lines[_header_index(list(enumerate(lines)), roles)]
        return roles.count(header), len(header)

    best = max(_DELIMITERS, key=fit)
    return best, fit(best)[0]


def is_table(text: str, reading: Reading) -> bool:
    """Spreadsheets and databases save tables as .txt too. Prose has no tab inside nearly every line."""
    delimiter, named = find_delimiter(text, reading.roles)
    lines = _head(text)
    first_line = lines[0].split(delimiter) if lines else []
    if named > 1 and (delimiter == "\t" or 1 < reading.roles.count(first_line) == len(first_line)):
        return True
    if not reading.is_for_documents or len(lines) < 2:
        return False
    if named and len(first_line) > 2 and reading.roles.candidates("text", first_line):
        return all(len(name.split()) <= _LONGEST_NAME and not name.startswith(" ") for name in first_line)
    return sum(bool(_INNER_TAB.search(line.strip())) for line in lines) > 0.9 * len(lines)


def _head(text: str) -> list[str]:
    return [line for line in text[:_HEAD_CHARACTERS].split("\n") if line.strip()][:_HEADER_WITHIN]


def delimited_rows(text: str, place: str, roles: Roles) -> list[Row]:
    csv.field_size_limit(2**31 - 1)  # the default is shorter than a long paper
    delimiter, _ = find_delimiter(text, roles)
    is_all_quoted = text.startswith('"')
    if is_all_quoted:
        text = _without_r_missing(text, delimiter)
    try:
        lines = list(_quoted_lines(text, delimiter, place))
    except InputError:
        if is_all_quoted and '\\"' in text:  # as R's write.table escapes them
            lines = list(_quoted_lines(text.replace('\\"', '""'), delimiter, place))
        elif delimiter == "\t":
            lines = []
        else:
            raise
    if not lines or (delimiter == "\t" and _joins_whole_rows(lines, text)):
        # Most programs write TSV without quoting, so a quotation mark is part of the text.
        lines = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1)]
    return _rows(lines, f"{place}, line", roles)


def _without_r_missing(text: str, delimiter: str) -> str:
    """R quotes every text, so where nothing else but numbers stands bare, a bare NA is an empty cell."""
    if "NA" not in text:
        return text
    pieces = text.split('"')
    bare = re.split(f"[{delimiter}\n]", delimiter.join(pieces[::2]))
    if all(map(_R_VALUE.fullmatch, set(bare))):
        pieces[::2] = [piece.replace("NA", "") for piece in pieces[::2]]
    return '"'.join(pieces)


def _joins_whole_rows(lines: Sequence[Line], text: str) -> bool:
    """Whether a stray pair of quotation marks has made one cell of several complete rows."""
    if len(lines) > text.count("\n"):
        return False
    tabs = [line.count("\t") for line in text.split("\n") if "\t" in line]
    has_joined = any("\n" in cell and "\t" in cell for _, cells in lines for cell in cells)
    return has_joined and len(set(tabs)) == 1


def _quoted_lines(text: str, delimiter: str, place: str) -> Iterator[Line]:
    lines = (line + "\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{place}, line {start}: a quoted cell isn't closed properly. Put the whole cell in quotation "
            'marks, and double ("") those inside it.'
        ) from None


def sheet_rows(content: bytes, place: str, reading: Reading) -> list[Row]:
    """The named sheet, or the one that has a column for the main role."""
    from python_calamine import CalamineError, CalamineWorkbook

    roles, sheet = reading.roles, reading.options.sheet
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            if not roles.are_hints:
                raise InputError(f"{place}: {unknown_name('sheet', sheet, book.sheet_names)}")
            sheet = None
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in ([sheet] if sheet is not None else book.sheet_names)
        }
    except CalamineError as error:
        raise InputError(
            f"{place} can't be read as a spreadsheet ({error}). Save it again as xlsx."
        ) from None
    if sheet is not None:
        reading.use("sheet")
    sheets = {name: list(enumerate(grid, 1)) for name, grid in grids.items()}
    headers = {name: lines[_header_index(lines, roles)][1] for name, lines in sheets.items() if lines}
    fitting = [name for name, header in headers.items() if roles.candidates(reading.main_role, header)]
    if len(fitting) > 1:
        raise InputError(
            f"{place} has data on several sheets: {name_some(fitting)}. Choose one with --sheet."
        )
    name = next(iter(fitting or headers or sheets))
    if len(headers) > 1:
        reading.state(f"The sheet {name!r} is read.")
    return _rows(sheets[name], f"{place}, sheet {name!r}, row", roles)


def parquet_rows(content: bytes, place: str) -> list[Row]:
    return [row for rows in parquet_batches(content, place) for row in rows]


def parquet_batches(file: Path | bytes, place: str) -> Iterator[list[Row]]:
    import pyarrow as pa
    from pyarrow import parquet

    numbers = count(1)
    try:
        source = pa.BufferReader(file) if isinstance(file, bytes) else file
        opened = parquet.ParquetFile(source, pre_buffer=False, buffer_size=1 << 20)  # not a whole row group
        for batch in opened.iter_batches(_PARQUET_ROWS, use_threads=False):
            yield [Row(f"{place}, row {next(numbers)}", record) for record in batch.to_pylist()]
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{place} can't be read as Parquet ({error}). Save it again.") from None


def _is_blank(cells: Iterable[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _header_index(lines: Sequence[Line], roles: Roles) -> int:
    """The line that names the most roles, of those that have only titles or notes above them.

    Those are narrower than a table, so a row of data is never the header, whatever words it holds.
    """
    filled = (index for index, (_, cells) in enumerate(lines) if not _is_blank(cells))
    best, best_fit, widest = 0, (-1, 0), 0
    for index in islice(filled, _HEADER_WITHIN):
        names = [name for cell in lines[index][1] if (name := str(cell).strip())]
        named = roles.count([name for name in names if len(name) < 100])
        stands_apart = named == len(names) and (named > 1 or _is_blank(lines[index - 1][1]))
        is_wider = len(names) > widest and (named > 1 or len(names) >= 2 * widest)
        if (is_wider or stands_apart) and (named, len(names)) > best_fit:
            best, best_fit = index, (named, len(names))
        widest = max(widest, len(names))
    return best


def _column_names(header: Sequence[Any], place: str) -> list[str]:
    """Without the blank ones at the end. A repeated name gains spaces, so that its column isn't lost unseen."""
    names = [str(cell).strip() for cell in header]
    while not names[-1]:
        names.pop()
    if len(names) > COLUMNS:
        raise InputError(f"{place} has {len(names):,} columns, and the limit is {COLUMNS:,}. Remove some.")
    uses: dict[str, Iterator[int]] = defaultdict(count)
    return [name + " " * next(uses[name]) for name in names]


def _rows(lines: Sequence[Line], place: str, roles: Roles) -> list[Row]:
    if all(_is_blank(cells) for _, cells in lines):
        return []
    (first, header), *body = lines[_header_index(lines, roles) :]
    names = _column_names(header, f"{place} {first}")
    rows = []
    for number, cells in body:
        if _is_blank(cells) or cells == header:
            continue
        if not _is_blank(cells[len(names) :]):
            raise InputError(
                f"{place} {number} has more cells than the header's {len(names)} ({name_some(names, 8)}). "
                "Give every column a name, and put a cell that holds the delimiter in quotation marks."
            )
        rows.append(Row(f"{place} {number}", dict(zip(names, cells, strict=False))))
    return rows
