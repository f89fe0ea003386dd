"""What counts as a word, for every comparison of one text with another."""

import re
import unicodedata

Verse = list[str]

_WORD = re.compile(r"[^\W_]+(?:'[^\W\d_]+)*")


def fold(text: str) -> str:
    """Lower case, straight apostrophes and no accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text.replace("’", "'")) if not unicodedata.combining(c))
    return text.casefold()


def words(text: str) -> list[str]:
    """The words of a text, folded: "Runnin' hip-hop's café" gives runnin, hip, hop's, cafe."""
    return _WORD.findall(fold(text))


def verse_words(verse: Verse) -> list[str]:
    return words(" ".join(verse))
