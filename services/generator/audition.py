"""The gate's evidence on verses: what a new model and its rival write from the same seeds."""

from collections.abc import Callable

from shared.errors import UnavailableError, explained
from shared.progress import Progress, silent
from shared.settings import settings
from shared.store import Json
from shared.text import Verse

Write = Callable[[str, int, int], Verse]  # an artist, a version and a seed


def _verse(write: Write, artist: str, version: int, seed: int) -> Verse | str:
    """Or else why there is none."""
    try:
        return write(artist, version, seed)
    except (UnavailableError, OSError):  # which say nothing about the model
        raise
    except Exception as error:
        return str(explained(error))


def _evidence(write: Write, trial: Json, progress: Progress) -> Json:
    pairs, count = [], settings().gate_verses
    for seed in range(count):
        progress(1, f"{trial['artist']}: writing for the gate, {seed + 1} of {count}")  # the training itself is done
        pairs.append([_verse(write, trial["artist"], trial[side], seed) for side in ("model", "rival")])
    if 2 * len(reasons := [new for new, _ in pairs if isinstance(new, str)]) > count:
        return {"faults": [f"It could not write {len(reasons)} of {count} verses. {reasons[0]}"]}
    whole = [pair for pair in pairs if not any(isinstance(verse, str) for verse in pair)]
    return {"verses": list(zip(*whole, strict=True))}


def hear(write: Write, trials: list[Json], progress: Progress = silent) -> list[Json]:
    return [trial | _evidence(write, trial, progress) if trial["rival"] else trial for trial in trials]
