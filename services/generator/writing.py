"""What `sixteen write`, `next` and `rewrite` give back."""

from collections.abc import Callable, Iterator

from services.generator.lstm import drafts, songs
from services.generator.unconstrained import engines as unconstrained
from services.generator.voice import Voice
from shared.errors import SixteenError
from shared.models import model_id
from shared.options import LSTM_FREE, NGRAM, Controls, NextOptions, RewriteOptions, WriteOptions, unmet
from shared.progress import Progress, silent
from shared.store import Json
from shared.structure import sections
from shared.text import Verse, split_lines

ENGINES: dict[str, Callable[[Voice, WriteOptions, int], list[Verse]]] = {
    "lstm": songs.write,
    LSTM_FREE: unconstrained.write,
    NGRAM: unconstrained.write,
}


def _seeds(voice: Voice, options: Controls, progress: Progress) -> Iterator[Json]:
    """Each result depends on its own seed alone, so it can be asked for again by itself."""
    for done in range(options.count):
        progress(done / options.count, f"{done + 1} of {options.count}")
        yield {"seed": options.seed + done, "model": model_id(voice.manifest)}


def write_verses(voice: Voice, options: WriteOptions, progress: Progress = silent) -> list[Json]:
    """The sections of one song share a seed."""
    for _, reason in unmet(vars(options)):
        raise SixteenError(reason)
    parts = sections(options.structure, options.lines)
    return [
        {"lines": lines, "kind": part.kind, **source}
        for source in _seeds(voice, options, progress)
        for part, lines in zip(parts, ENGINES[options.engine](voice, options, source["seed"]), strict=True)
    ]


def rewrite_lines(voice: Voice, options: RewriteOptions, progress: Progress = silent) -> list[Json]:
    return [
        {"lines": drafts.rewrite(voice, options, source["seed"]), "rewritten": sorted(set(options.line)), **source}
        for source in _seeds(voice, options, progress)
    ]


def next_lines(voice: Voice, options: NextOptions) -> list[Json]:
    source = {
        "seed": options.seed,
        "model": model_id(voice.manifest),
        "after": split_lines(options.draft.rstrip())[-1:],
    }
    return [
        {"lines": [found.line], "merit": round(found.merit, 2), "rhymes_with": found.rhymes_with, **source}
        for found in drafts.suggest(voice, options)
    ]
