"""Reads a song's lines into sections, each with its kind and voice."""

import dataclasses
import re

from services.ingest.cleaning import debris
from services.ingest.cleaning.characters import plain
from services.ingest.cleaning.headers import HOOK, VERSE, Header, read_header
from services.ingest.names import same_person
from shared.notes import KIND_HEADER, rapped
from shared.text import Verse

_BRACKET = re.compile(r"[][(){}]")
_SPEAKER = re.compile(r"(\d?[A-Z][A-Za-z.'$-]*(?: [A-Z][A-Za-z.'$-]*){0,2}(?: ?#\d)?) ?:(?: |$)")
_SUNG = re.compile(r"[^\W\d_]|\d, \d+, \d")  # letters, or counting
_MAX_CAST = 30
# Most lines are this, and need no more looking at.
_ORDINARY = re.compile(
    r"(?!.*(?:[Rr]epeat|REPEAT|Lyrics|Embed|You might|ypist|orrections|www|Read More|[Bb]y [A-Z]| ,|\?\?))"
    r"(?!\W*(?i:pre|post|vers|chorus|hook|bridge|intro|outro|refrain|interlude|skit|first|second|third|last|final|instrumental|translations|typed))"
    r"[A-Za-z'\"][A-Za-z '\",.?!;-]*[a-z][A-Za-z '\",.?!;-]*"
)


@dataclasses.dataclass(frozen=True, slots=True)
class Section:
    kind: str
    voice: str  # as its header gives it. Empty where nobody is named
    lines: Verse


def _tidy(line: str) -> str:
    return " ".join(line.split())


def _read_line(line: str, cast: list[str]) -> tuple[list[Header], str]:
    """Its headers and its lyric. Taking one thing off can bare another, so this goes on until nothing changes."""
    headers: list[Header] = []
    before = ""
    while line != before and not _ORDINARY.fullmatch(line):
        before, line = line, _tidy(plain(debris.without_site_text(line)))
        if debris.is_note(line):
            return headers, ""
        if found := read_header(line := _tidy(debris.SOUND.sub("", line)), cast):
            headers.append(found[0])
            line = line if found[0].kind else line[found[1] :]
        line = _tidy(rapped(line if found else debris.without_marks(line))).replace(" ,", ",")
        if line == before:  # what is left of brackets that span lines
            line = _tidy(_BRACKET.sub(" ", line))
    return headers, line if _SUNG.search(line) else ""


class _Song:
    """A song so far. `kind` and `voice` are those of the next line."""

    def __init__(self) -> None:
        self.sections: list[Section] = []
        self.kind, self.voice = VERSE, ""
        self.open: Section | None = None
        self.labelled = False  # a header has come, and no line since

    def gap(self) -> None:
        """A verse keeps its voice over a blank line. "[Hook]" with nothing under it stands for an earlier hook."""
        again = self.kind == HOOK and any(section.kind == HOOK for section in self.sections)
        if self.kind != VERSE and (again or not self.labelled):
            self.kind, self.voice, self.labelled = VERSE, "", False
        self.open = None

    def header(self, header: Header) -> None:
        if header.kind or header.voice:
            self.kind, self.voice, self.labelled = header.kind or self.kind, header.voice, True
        self.open = None

    def aside(self, voice: str, line: str) -> None:
        """One line in another voice, after which the section goes on."""
        self.sections.append(Section(self.kind, voice, [line]))

    def line(self, line: str) -> None:
        if self.open is None:
            self.sections.append(opened := Section(self.kind, self.voice, []))
            self.open = opened
        self.open.lines.append(line)
        self.labelled = False


def _speakers(lines: list[str], cast: list[str]) -> list[str]:
    """Those who take turns in a dialogue, or whose names head verses as that of one of the `cast` does."""
    labels = [label for line in lines if (label := _SPEAKER.match(line)) and not KIND_HEADER.match(line)]
    names = list(dict.fromkeys(label[1] for label in labels))
    if 1 < len(names) <= len(labels) - 2:
        return names
    headers = list(dict.fromkeys(label[1] for label in labels if label[0] == label.string))
    return headers if any(same_person(header, name) for header in headers for name in cast) else []


def sections(lines: list[str], cast: list[str]) -> list[Section]:
    """`cast` names those known to be on the song, so that "Name:" can be told from a lyric."""
    song, cast = _Song(), [*cast, *_speakers(lines, cast)][:_MAX_CAST]
    for typed in debris.without_footnotes(debris.unwrapped(lines)):
        if not typed:
            song.gap()
        for part in debris.without_site_text(typed).splitlines():
            headers, lyric = _read_line(_tidy(part), cast)
            if lyric and song.open and len(headers) == 1 and not headers[0].kind:
                if headers[0].voice not in ("", song.voice):
                    song.aside(headers[0].voice, lyric)
                    continue
                headers = []
            for header in headers:
                song.header(header)
                if header.voice and header.voice not in cast and len(cast) < _MAX_CAST:
                    cast.append(header.voice)
            if lyric:
                song.line(lyric)
    return song.sections
