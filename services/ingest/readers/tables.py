"""CSV, TSV and Excel workbooks: a song a row."""

import contextlib
import csv
import io
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

from services.ingest.raw import Dropped, RawSong
from services.ingest.readers import records
from shared.errors import SixteenError

_ABOVE = 20  # rows that may stand above the header
_NO_COLUMN = "it has no lyrics column; name one lyrics, lyric or text"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

Row = Sequence[object]

csv.field_size_limit(2**31 - 1)


def _header(rows: Iterable[Row]) -> tuple[int, list[str]]:
    """Its number and its names, or 0. A title above may be the one word "Lyrics", so the fullest row wins."""
    named = [[records.field_name(cell or "") for cell in row] for row in itertools.islice(rows, _ABOVE)]
    headers = [(number, names) for number, names in enumerate(named, 1) if records.lyrics_fields(names)]
    return max(headers, key=lambda header: sum(map(bool, header[1])), default=(0, []))


def _songs(place: str, rows: Iterable[Row], header: int, names: list[str]) -> Iterator[RawSong | Dropped]:
    for number, row in enumerate(rows, 1):
        if number > header and any(str(cell or "").strip() for cell in row):
            yield records.song(f"{place}, row {number}", dict(zip(names, row, strict=False)))


def read_csv(name: str, text: str) -> Iterator[RawSong | Dropped]:
    def rows(delimiter: str) -> Iterator[Row]:
        return csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=delimiter, skipinitialspace=True)

    headers = {delimiter: _header(rows(delimiter)) for delimiter in ("\t,;|" if name.endswith("tsv") else ",;\t|")}
    delimiter = max(headers, key=lambda delimiter: len(headers[delimiter][1]))
    if not headers[delimiter][0]:
        raise SixteenError(_NO_COLUMN)
    return _songs(name, rows(delimiter), *headers[delimiter])


def _sheets(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    with contextlib.closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record them wrongly
            rows = sheet.iter_rows(values_only=True)
            yield sheet.title, [[unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def read_xlsx(name: str, content: bytes) -> Iterator[RawSong | Dropped]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = [(title, rows) for title, rows in _sheets(content) if rows]
    except Exception as error:  # the zip, XML and workbook layers each have errors of their own
        raise SixteenError("it is damaged, locked or not an Excel workbook; save it again as .xlsx") from error
    for title, rows in sheets:
        place, (header, names) = f"{name}, sheet {title}" if len(sheets) > 1 else name, _header(rows)
        yield from _songs(place, rows, header, names) if header else [Dropped(place, _NO_COLUMN)]
