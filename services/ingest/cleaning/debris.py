"""What lyrics sites and typists add to a song."""

import re

# Genius glues these to the lines beside them.
PAGE_TOP = re.compile(
    r"\d+ Contributors?(?:Translations.*[a-z)](?=[A-Z].* Lyrics))?(?P<title>.{0,300}?) ?Lyrics"
    r"|(?P<bare>.{1,200}?) Lyrics(?=\[|[A-Z(\"])"
)
_BLURB = re.compile(r".*(?:…|\.\.\.) ?Read More\s*")
_EMBED = re.compile(r"(?:(?<!\d)\d+(?:\.\d)?K?|(?<=\S)|^)Embed(?:Share URLCopyEmbedCopy)?$")
_ADVERT = re.compile(r"You might also like(?![ ,]+\w)|See .{1,60}? LiveGet tickets as low as \$\d+")

CREDIT = re.compile(
    r"(?i)(?P<field>artist|alb[uy]m|song|title|typed by|year|lyrics|producer|date|tags|bpm|genre) ?:\s*(?P<value>.*)"
)
_NOTE = re.compile(
    r"(?i:send (?:all )?corrections|\bthe typist|https?://|www\.\w|\w@[\w-]+\.[a-z]{2}|^typed by\b)"
    r"|\((?:ASCAP|BMI|SESAC)\)|\b(?:Published|Mixed|Mastered|Engineered) by:? [A-Z]"
    r"|^[(*]*(?:(?:Co-)?[Pp]roduced|[Ww]ritten|[Tt]ranscribed|[Ss]ubmitted) [Bb]y:? [A-Z0-9]"
    r"|^(?i:\(?repeat(?:s|ed)?\)?(?: (?:x ?)?\d.*| (?:all|these|last|first|previous|above)(?: (?:\w+ )?lines?\b.*)?"
    r"| (?:to|(?:un)?til+) (?:the )?(?:end|fade)| twice)?[)* ]*)$"
    r'|^".*" +-+>? +[A-Z]|^\+ (?:[A-Z"]|.*\b(?:sample|ad libs)\b)|^\* .* \*$'
    r"|^(?i:\[?instrumental\]?|\d+ contributors?|translations)$"
)
_NOISES = (
    "laugh|cough|sigh|scratch|shots?|gun|sound|nois|ring|scream|echo|fade|sing|whisper|beat|music|inhal|sniff|click"
)
SOUND = re.compile(rf"(?i)\(\*[^()]*\*\)|(?<![\w*])\*(?=[^*]{{0,40}}(?:{_NOISES}))\w\S*(?: [^*\s]+){{0,3}}\*(?![\w*])")
_UNHEARD = re.compile(r"(?<!\S)(?:\?{2,}|\*)(?!\S)|~(?=!)| -+[\]>] [A-Z].*")
_WRAPPED = re.compile(r"\{[^{}\n]*(?:\n[^{}\n]+){1,8}\}|\[[\w -]{1,20}:[^][\n]*(?:\n[^][\n]{0,30}){1,8}\]")
_MARKS = re.compile(
    r"^(?:[*>•-]+ |\*{1,3}(?=[^*]*$)|>(?=From)|\d\d?[.)] (?=[A-Z]))|(?<![\w*])\*+(?=\w)|(?<=\w\w)\*+(?![\w*])"
)
_ALLUSION = re.compile(r"(?<![\w+])\+([^\s+](?:[^+]*[^\s+])?)\+")  # OHHLA's +Title+
_FOOTNOTE = re.compile(r"\*{1,3} ?(?:- ?)?[^*]*$")


def without_site_text(line: str) -> str:
    if "Lyrics" in line and (top := PAGE_TOP.match(line)):
        line = line[top.end() :]
    if "Read More" in line and (blurb := _BLURB.match(line)):
        line = line[blurb.end() :]
    if "You might" in line or "LiveGet" in line:
        line = _ADVERT.sub("\n", line).strip()
    return _EMBED.sub("", line) if "Embed" in line else line


def is_note(line: str) -> bool:
    return bool(_NOTE.search(line))


def without_marks(line: str) -> str:
    """Without sound effects, unheard words, bullets, stars, and the plus signs around an allusion."""
    return _MARKS.sub("", _UNHEARD.sub("", SOUND.sub("", _ALLUSION.sub(r"\1", line))))


def unwrapped(lines: list[str]) -> list[str]:
    """With each header or sound effect that runs over several lines put on one."""
    return _WRAPPED.sub(lambda note: note[0].replace("\n", " "), "\n".join(lines)).split("\n")


def without_footnotes(lines: list[str]) -> list[str]:
    """A paragraph that opens with a star is a footnote, unless stars are the writer's bullets."""
    if sum(line.startswith("* ") for line in lines) > max(1, sum(map(bool, lines)) / 3):
        return lines
    kept, inside = [], False
    for above, line in zip(["", *lines], lines, strict=False):
        starred = bool(_FOOTNOTE.match(line))
        inside = bool(line) and not line.startswith("[") and (inside or (starred and not above))
        if not inside and not (starred and line.lstrip("*")[:1] == " "):
            kept.append(line)
    return kept
