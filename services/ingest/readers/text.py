"""Text that holds one song or many. Documents and pages are turned into this."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from services.ingest.cleaning import layout
from services.ingest.cleaning.characters import plain
from services.ingest.cleaning.debris import CREDIT, PAGE_TOP
from services.ingest.raw import RawSong
from shared.notes import KIND_HEADER
from shared.text import words

_NUMBERED = re.compile(r"(?i)\[?(?:song|track) ?#?\d+ ?[:.-] ?(.*?)\]?$")
_MARK = re.compile(r"<\|\w+\|>")
_HEADING = re.compile(r"(#{1,6}) +(.*?)[ #]*$")
_RULE = re.compile(r"(?:[-=_*~#] ?){3,}$")
_BYLINE = re.compile(r"[Bb]y:? ((?:[A-Z0-9$]\S* ?){1,4})$")
_SMALL = frozenset(words("a an and at by for from in n of on or the to vs with da tha feat ft"))
_CRIES = frozenset(
    words("yeah yea yo ayo uh huh oh ooh ay ayy hey woo okay ok look listen what ha haha skrrt let's go")
)
_DUMP, _PART = 1000, 100  # lines. A longer text with no mark between its songs is cut into parts


@dataclasses.dataclass
class _Piece:
    title: str | None = None
    artist: str | None = None
    lines: list[str] = dataclasses.field(default_factory=list)
    sung: bool = False


def _titled(line: str) -> bool:
    """Short, and in quotes or with a capital to each word."""
    parts = line.split()
    if not 0 < len(parts) <= 8 or line[0] in "[({" or line[-1] in ",:" or CREDIT.match(line):
        return False
    if KIND_HEADER.match(line) or set(words(line)) <= _CRIES:
        return False
    capitals = not parts[0].islower() and all(not part.islower() or part.strip("(.") in _SMALL for part in parts)
    return capitals or line[0] == line[-1] == '"'


class _Splitter:
    def __init__(self, stem: str, lines: list[str]) -> None:
        self.stem, self.lines, self.pieces = words(stem), lines, [_Piece()]
        self.marked = any(_NUMBERED.match(line) or _MARK.match(line) or PAGE_TOP.match(line) for line in lines)

    def _at(self, index: int) -> str:
        return self.lines[index] if 0 <= index < len(self.lines) else ""

    def _begin(self, title: str | None = None) -> None:
        if self.pieces[-1].sung:
            self.pieces.append(_Piece())
        self.pieces[-1].title = (title and title.strip('"')) or self.pieces[-1].title

    def _is_title(self, index: int) -> bool:
        line, piece, before, below = self.lines[index], self.pieces[-1], self._at(index - 1), self._at(index + 1)
        if self.marked or (piece.sung and before and not _RULE.match(before)) or KIND_HEADER.match(line):
            return False
        after = next(filter(None, self.lines[index + 1 : index + 6]), "")
        opens = bool(layout.OPENING.match(after) or _BYLINE.match(after) or _RULE.match(below))
        if not piece.sung:
            if piece.title or not after or any(piece.lines):
                return False
            short = len(line.split()) <= 6 and line[0] not in "[({" and not CREDIT.match(line)
            named = words(line) == self.stem
            return (named and not below) or (opens and short) or (_titled(line) and (named or not below))
        above = self.lines[max(0, index - 3) : index]
        if not after or KIND_HEADER.match(next(filter(None, reversed(above)), "")) or not _titled(line):
            return False
        parted = not (before or self._at(index - 2)) or any(map(_RULE.match, above))
        return (opens or (not below and not _titled(after))) and (parted or piece.title is not None)

    def _take(self, index: int, line: str) -> None:
        piece = self.pieces[-1]
        if not line or _RULE.match(line):
            piece.lines.append("")
        elif (heading := _HEADING.match(line)) and not KIND_HEADER.match(heading[2]):
            numbered = _NUMBERED.match(heading[2])
            self._begin(numbered[1] if numbered else heading[2])
        elif numbered := _NUMBERED.match(line):
            self._begin(numbered[1])
        elif _MARK.match(line):
            self._begin()
        elif (top := PAGE_TOP.match(line)) or layout.opens_credits(self._at(index - 1), line, self._at(index + 1)):
            self._begin(None if not top or (piece.title and not piece.sung) else top["title"] or top["bare"])
            self.pieces[-1].lines.append(line)
            self.pieces[-1].sung = bool(top)
        elif piece.title and not piece.sung and (byline := _BYLINE.match(line)):
            piece.artist = byline[1]
        elif self._is_title(index):
            self._begin(line)
        else:
            piece.lines.append(f"[{heading[2]}]" if heading else line)
            piece.sung = piece.sung or not CREDIT.match(line)

    def split(self) -> list[_Piece]:
        for index, line in enumerate(self.lines):
            self._take(index, line)
        return [piece for piece in self.pieces if piece.sung]


def _parts(piece: _Piece, title: str) -> list[_Piece]:
    parts: list[_Piece] = []
    for line in piece.lines:
        if not parts or (not line and len(parts[-1].lines) >= _PART):
            parts.append(_Piece(f"{title}, part {len(parts) + 1}", piece.artist))
        parts[-1].lines.append(line)
    parts = [part for part in parts if any(part.lines)]
    return parts if len(parts) > 1 else [piece]


def read(name: str, text: str) -> Iterator[RawSong]:
    stem, typed = PurePosixPath(name).stem, [line.strip() for line in plain(text.replace("\f", "\n---\n")).split("\n")]
    lines = layout.single_spaced(typed)
    if lines is not typed and _titled(lines[0]) and not _titled(lines[1]) and " " in lines[0]:
        lines.insert(1, "")  # the blank line under a title is no double spacing
    pieces = _Splitter(stem, lines).split()
    if len(pieces) == 1 and len(lines) > _DUMP:
        pieces = _parts(pieces[0], pieces[0].title or stem)
    for number, piece in enumerate(pieces, 1):
        source = name if len(pieces) == 1 else f"{name}, song {number}"
        yield RawSong(source, piece.artist, piece.title, "\n".join(piece.lines))
