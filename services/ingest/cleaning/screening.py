"""Turns away what is no song, or is one that cannot be learned from. Each refusal gives its reason."""

import re

from services.ingest.cleaning.debris import is_note
from shared.errors import SixteenError
from shared.phonetics.dictionary import in_dictionary
from shared.settings import settings
from shared.text import Verse, words

_PAPERS = r"track ?list(?:ing)?|(?:album|cover) art(?:work)?|credits|booklet|liner notes|tour dates|set ?list|annotated"
_NOT_A_SONG = re.compile(rf"(?i)\btrack ?list|\b(?:{_PAPERS})\s*(?:[\])]|\(\d+\)|$)|\bskit\b")
_TALK = re.compile(r"(?i)\b(?:interview|speech|statement|script|rant|letter|conversation|monologue|q&a|ama)\b")
_QUESTION = re.compile(r"(?i)(?:q|a|interviewer|host) ?:")
_TRACK = re.compile(r"\d\d?[.)] ")
_PLACEHOLDER = re.compile(r"(?i)lyrics for this song have yet|would like to have the lyrics|check back once the song")
_PROSE, _LONG = 40, 22  # words in a line
_COMMON = frozenset(
    words("the and i you to it my that in on of is we with for your i'm like get got up all but they this don't what")
)


def check_size(lines: list[str]) -> None:
    limits = settings()
    if (count := sum(map(bool, lines))) > limits.max_song_lines:
        raise SixteenError(
            f"it has {count:,} lines and a song may have {limits.max_song_lines:,} (SIXTEEN_MAX_SONG_LINES); "
            "split it into songs"
        )
    if max(map(len, lines), default=0) > limits.max_line_chars:
        raise SixteenError(
            f"it has no line breaks for over {limits.max_line_chars:,} characters (SIXTEEN_MAX_LINE_CHARS); "
            "put each bar on a line of its own"
        )


def check_song(title: str, typed: list[str]) -> None:
    """By its title and its shape, before it is cleaned."""
    lines = list(filter(None, typed))
    if named := _NOT_A_SONG.search(title):
        kind = "a skit" if named[0].lower() == "skit" else "a track list or credits"
        raise SixteenError(f"its title marks it as {kind}, not a song")
    tracks = [line for line in lines if _TRACK.match(line)]
    title_words = sum(len(line.split("(")[0].split()) for line in tracks)
    if len(tracks) >= max(4, len(lines) / 2) and title_words < 5 * len(tracks):
        raise SixteenError("it is a track list, not a song")
    if len(lines) < 6 and any(map(_PLACEHOLDER.search, lines)):
        raise SixteenError("it holds no lyrics, only the site's note that they are missing")

    sizes = [size for line in lines if (size := line.count(" ") + 1) <= _PROSE or not is_note(line)]
    talk = _TALK.search(title)
    prose = sum(size for size in sizes if size > (_LONG if talk else _PROSE)) > sum(sizes) / 2
    if (talk and prose) or sum(bool(_QUESTION.match(line)) for line in lines) > max(1, len(lines) / 3):
        raise SixteenError("it is an interview or other talk, not a song")
    if prose:
        raise SixteenError("it has no line breaks, or is prose; put each bar on a line of its own")


def check_english(verse: Verse) -> None:
    """The classifier is asked only about text that is short of English's commonest words."""
    text = " ".join(verse[:100])
    found = words(text)
    if sum(word in _COMMON for word in found) >= 0.1 * len(found) or (len(set(found)) < 10 and text.isascii()):
        return
    if sum(map(in_dictionary, set(found))) > 0.8 * len(set(found)):
        return
    import py3langid

    if (language := py3langid.classify(text)[0]) != "en":
        raise SixteenError(f"it is not in English (it reads as {language!r}), and Sixteen rhymes only English")
