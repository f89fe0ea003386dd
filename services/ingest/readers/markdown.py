"""Markdown. Only its inline marks are parsed: a writer's line breaks and blank lines mean what they do in text."""

import re
from collections.abc import Iterator

from services.ingest.cleaning.debris import SOUND
from services.ingest.raw import RawSong
from services.ingest.readers import text
from shared.settings import settings

_MARKED = re.compile(r"[*_`\\~]|\]\(")
_CENSORED = re.compile(r"(?<=\w)\*+(?=\w)|(?<=\b\w)\*{2,}")
_AROUND = re.compile(r"^\s*(?:> ?)+|^```.*|\\$")


def read(name: str, source: str) -> Iterator[RawSong]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable("strikethrough").disable("html_inline")

    def unmarked(line: str) -> str:
        line = SOUND.sub("", _AROUND.sub("", line))
        if not _MARKED.search(line) or len(line) > settings().max_line_chars:
            return line
        [inline] = parser.parseInline(_CENSORED.sub(lambda stars: r"\*" * len(stars[0]), line))
        kept, struck = [], 0
        for token in inline.children or []:
            struck += token.nesting * (token.tag == "s")
            if not struck and token.type != "image":
                kept.append(token.content)
        return "".join(kept)

    return text.read(name, "\n".join(map(unmarked, source.splitlines())))
