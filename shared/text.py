"""What counts as a word, for every comparison of one text with another."""

import re
import unicodedata

Verse = list[str]

_WORD = re.compile(r"[^\W_]+(?:'[^\W\d_]+)*")

# As it is typed and said, each of these is one word: hip-hop, B.I.G., A$AP, $100, 1,000, 'em, runnin'.
_RUN = r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*"
TYPED_WORD = re.compile(rf"(?:[^\W\d_]\.){{2,}}|['’$]?{_RUN}(?:(?:['’$&-]|\*+|(?<=\d)[,.:](?=\d)){_RUN})*['’%]?")


def fold(text: str) -> str:
    """Lower case, straight apostrophes and no accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text.replace("’", "'")) if not unicodedata.combining(c))
    return text.casefold()


def word_key(typed: str) -> str:
    """One word, whatever its case, its accents and the apostrophes at its ends."""
    return fold(typed).strip("'")


def words(text: str) -> list[str]:
    """The words of a text, folded: "Runnin' hip-hop's café" gives runnin, hip, hop's, cafe."""
    return _WORD.findall(fold(text))


def split_lines(text: str) -> list[str]:
    return text.removeprefix("\ufeff").splitlines()


def typed_words(text: str) -> list[str]:
    return TYPED_WORD.findall(text)


def verse_words(verse: Verse) -> list[str]:
    return words(" ".join(verse))
