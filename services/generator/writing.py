"""What `sixteen write` does, whatever the engine."""

from collections.abc import Callable

from services.generator import lstm
from services.generator.voice import Voice
from shared.models import model_id
from shared.options import WriteOptions
from shared.progress import Progress, silent
from shared.store import Json
from shared.text import Verse

ENGINES: dict[str, Callable[[Voice, WriteOptions, int], Verse]] = {"lstm": lstm.write}


def write_verses(voice: Voice, options: WriteOptions, progress: Progress = silent) -> list[Json]:
    """Each verse depends on its own seed alone, so it can be asked for again by itself."""
    verses: list[Json] = []
    for seed in range(options.seed, options.seed + options.count):
        progress(len(verses) / options.count, f"verse {len(verses) + 1} of {options.count}")
        lines = ENGINES[options.engine](voice, options, seed)
        verses.append({"lines": lines, "seed": seed, "model": model_id(voice.manifest)})
    return verses
