"""What a header says: the kind of section that follows, and whose voice it is in."""

import re
from typing import NamedTuple

from services.ingest.names import same_person
from shared.notes import HEADER, KIND_HEADER
from shared.text import words

VERSE, HOOK, SKIT = "verse", "hook", "skit"
SAMPLE = "a sample"  # as a voice

_KIND = re.compile(
    r"(?i)\b(?:(?:pre|post)[- ]?)?(verse?|chorus|chrous|hook|refrain|bridge|intro|outro|interlude|skit|break|part)"
    r"(?:\s*#?(?:\d+(?:ne|wo|hree)?|one|two|three|four|five|six|seven|eight|nine|ten|[iv]+))?\b"
)
_KINDS = {"vers": VERSE, "part": VERSE, "chorus": HOOK, "chrous": HOOK, "refrain": HOOK, "break": "bridge"}
_NOT_A_VOICE = re.compile(r"(?i)\b(?:produc|prod\b|written|directed|repeat|instrumental|beat\b|music\b|lyrics\b)")
_BACKING = re.compile(r"(?i)\(.*|\].*\+.*|\{.*|\b(?:over|as|w/|to the)(?: |$).*|\*.*|\".*")
_MANNER = re.compile(
    r"(?i)\b(?:\d+ ?x|x ?\d+|\d+ (?:bars|times)|\d\w\w|first|second|third|last|final|new|end|talk\w*|speak\w*|spoken"
    r"|sing\w*|sung|rap(?:ped|ping)?|whisper\w*|laugh\w*|yell\w*|scream\w*|harmoniz\w*|ad-? ?libs?|vocals?|background"
    r"|slow\w*|fast\w*|soft\w*|loud\w*|melodic|double|half|time|flow|switch|drop|build|pause|fade\w*|out|draft|rough"
    r"|alt|alternat\w*|version|variation|take|idea|todo|unfinished|cont\w*d|reprise|extended|echo\w*|scratch\w*|word"
    r"|incomprehensible|inaudible|unintelligible|both|all|together|everyone|me)\b"
)
_TAG = re.compile(r"\[([^\]]{1,60})\]:?|\(([^()]{1,40})\):?$|([^:\[(]{1,30}?) ?:(?= |$)")


class Header(NamedTuple):
    kind: str  # empty where it names only a voice
    voice: str  # empty where it names nobody


def _voice(text: str) -> str:
    """The name in the rest of a header, if that holds one and not just a direction."""
    text = re.sub(r"^\W*\((.*)\)\W*$", r"\1", text)
    text = _BACKING.sub("", text).strip("[]{}#:-–_ ")
    if "sampl" in text.lower():
        return SAMPLE
    if _NOT_A_VOICE.search(text) or not words(_MANNER.sub("", text)):
        return ""
    name, _, manner = text.partition(" - ")
    name = " ".join(part for part in (name or manner).split() if not (part.islower() and _MANNER.fullmatch(part)))
    name = re.sub(r"(?i) (?:\d ?x|x ?\d|talking|singing|speaking)$", "", name).strip("[]()#:-–_,&+ ")
    return name if len(name.split()) <= 8 else ""


def read_header(line: str, cast: list[str]) -> tuple[Header, int] | None:
    """The header that a line begins with, and where it ends. `cast` names those known to be on the song."""
    unclosed = line[:1] == "[" and "]" not in line and line.count(" ") < 3
    if header := HEADER.match(line + "]" * unclosed):
        labelled = KIND_HEADER.match(line) and line[0] not in "[("
        text = line if labelled and sum(word.islower() for word in line[header.end() :].split()) < 3 else header[0]
        if not (kind := _KIND.search(text)):
            return Header("", _named(_voice(text), cast)), header.end()
        name = kind[1].lower()
        voice = _named(_voice(text[kind.end() :].rstrip("])") if line[0] != "[" else text[kind.end() :]), cast)
        return Header(_KINDS.get(name, name), voice or _named(_voice(text[: kind.start()]), cast)), header.end()
    if (tag := _TAG.match(line)) and (voice := _voice(tag[1] or tag[2] or tag[3])):
        known = any(same_person(voice, name) for name in cast)
        if (tag[1] and _named(voice, cast) and voice != SAMPLE) or (known and not voice.islower()):
            return Header("", voice), tag.end()
    return None


def _named(voice: str, cast: list[str]) -> str:
    """Words in lower case are a note, unless they are the name of someone on the song."""
    if voice == SAMPLE or any(same_person(voice, name) for name in cast):
        return voice
    return voice if 2 * sum(word.islower() for word in voice.split()) <= len(voice.split()) > 0 else ""
