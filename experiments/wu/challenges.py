"""The test set, and a trained model's answers to it."""

import itertools
import random
import zlib

from services.generator import responding
from services.generator.voice import Voice
from shared.catalogues import Song
from shared.errors import SixteenError
from shared.notes import rapped
from shared.options import RespondOptions


def split(songs: list[Song]) -> tuple[list[Song], list[Song]]:
    """Those to learn from, and a tenth to test on. It goes by title, so two copies of a song stay together."""
    held = [zlib.crc32(song.title.encode()) % 10 == 0 for song in songs]
    return [song for song, out in zip(songs, held, strict=True) if not out], list(itertools.compress(songs, held))


def challenges(seen: list[Song], unseen: list[Song], count: int, seed: int = 0) -> list[tuple[str, str]]:
    """Lines that no model has seen, each with the line after it."""
    known = {line for song in seen for verse in song.verses for line in verse}
    verses = (verse for song in unseen for verse in song.verses)
    pairs = {
        a: b for verse in verses for a, b in itertools.pairwise(verse) if a not in known and len(rapped(a).split()) > 3
    }
    return random.Random(seed).sample(list(pairs.items()), min(count, len(pairs)))


def answer(voice: Voice, engine: str, challenge: str, seed: int = 0) -> str:
    """Unfiltered, as the real next lines are. A refusal is an empty line."""
    options = RespondOptions(challenge=[challenge], engine=engine, language="uncensored", seed=seed)
    try:
        return str(responding.respond(voice, options)[0][0]["lines"][0])
    except SixteenError:
        return ""
