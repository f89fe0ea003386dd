"""What `sixteen analyze` does."""

import itertools

from services.evaluator.families import families, scheme_letters
from services.evaluator.profile import features
from services.evaluator.scoring import Reference, score, signature
from shared.errors import SixteenError
from shared.notes import rapped
from shared.phonetics.pronouncer import Pronouncer
from shared.progress import Progress, silent
from shared.rhyme.detection import detect
from shared.store import Json
from shared.text import Verse, split_lines, typed_words


def split_verses(text: str) -> list[Verse]:
    """Blank lines part verses. Lines stay as they were typed."""
    blocks = itertools.groupby(split_lines(text), lambda line: bool(line.replace("\u200b", "").strip()))
    return [list(lines) for filled, lines in blocks if filled]


def describe_profile(reference: Reference, pronouncer: Pronouncer) -> Json:
    body = reference.profile(pronouncer).body() | {"novelty": reference.own_novelty}
    return {"artist": reference.artist, **body, "signature": signature(pronouncer, reference)}


def analyze(
    text: str, pronouncer: Pronouncer, reference: Reference | None, min_copy: int, progress: Progress = silent
) -> Json:
    results: list[Json] = []
    typed, unheard = split_verses(text), 0
    if not typed:
        raise SixteenError("There is no text to analyze. Give at least one line of lyrics.")
    verses = [list(map(rapped, verse)) for verse in typed]
    profile = reference.profile(pronouncer) if reference else None
    for lines, verse, rhymes in zip(typed, verses, detect(verses, pronouncer), strict=True):
        progress(len(results) / len(verses), f"verse {len(results) + 1:,} of {len(verses):,}")
        style, syllables = features(rhymes, verse), rhymes.line_syllables.tolist()
        result: Json = {
            "lines": lines,
            "scheme": scheme_letters(rhymes),
            "end_rhymes": rhymes.end_rhymes.tolist(),
            "syllables": syllables,
            "families": families(rhymes, verse, pronouncer),
            "style": {name: round(value, 4) for name, value in style.items()},
            **score(verse, style["rhyme_density"], style["rhyme_factor"], pronouncer, reference, min_copy),
        }
        if profile:
            result["scores"]["style_distance"] = round(profile.distance(style), 4)
        unheard += sum(not pronouncer.sounds(word) for line in verse for word in typed_words(line))
        results.append(result)
    notice = f"Sixteen hears only English, in Latin letters, so it passed over {unheard:,} of the words."
    return {
        "artist": reference.artist if reference else None,
        "profile": describe_profile(reference, pronouncer) if reference else None,
        "verses": results,
        "notices": [notice] if unheard else [],
    }
