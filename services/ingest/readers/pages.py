"""Pages saved from Genius, AZLyrics and OHHLA."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from services.ingest.raw import RawSong
from services.ingest.readers import text
from shared.errors import SixteenError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_TITLE = re.compile(r"(?P<artist>.+?) [-–] (?P<title>.+?) Lyrics\b")
_BREAK = "\ue000"  # stands for <br> while the source's own line breaks are turned into spaces


def _lines(node: "LexborNode") -> str:
    for other in node.css("[data-exclude-from-selection=true], script, style")[::-1]:
        other.decompose()
    for line_break in node.css("br"):
        line_break.replace_with(_BREAK)
    return " ".join(node.text().split()).replace(_BREAK, "\n")


def _after_usage_comment(node: "LexborNode") -> bool:
    return any(child.is_comment_node and "Usage of azlyrics" in (child.html or "") for child in node.iter(True))


def read(name: str, source: str) -> Iterator[RawSong]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(source)
    parts = page.css("div[data-lyrics-container]") or list(filter(_after_usage_comment, page.css("div:not([class])")))
    if parts:
        heading = page.css_first("title")
        named = _TITLE.match(" ".join(heading.text()[:500].split()) if heading else "")
        artist, title = named.groups() if named else (None, None)
        # Genius parts its containers for an advert, even inside a verse.
        yield RawSong(name, artist, title, "\n".join(_lines(part).removesuffix("\n") for part in parts))
    elif parts := page.css("pre"):
        yield from text.read(name, "\n\n".join(part.text() for part in parts))
    else:
        raise SixteenError("it is not a song's page from Genius, AZLyrics or OHHLA; paste the lyrics into a .txt file")
