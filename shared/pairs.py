"""A catalogue's rhyming pairs, as the response models learn from them."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from shared.arrays import Array
from shared.catalogues import Catalogues, Song
from shared.options import DISFLUENCIES, SELECTIONS
from shared.store import Json
from shared.text import words

_FILE = "pairs.safetensors"

Pair = tuple[list[str], list[str]]


def save_pairs(selections: dict[str, Array], folder: Path) -> None:
    """Each selection is [pairs, 2]: numbers of lines, counted through the catalogue's songs."""
    save_file({name: np.ascontiguousarray(pairs, np.int32) for name, pairs in selections.items()}, folder / _FILE)


def fluent(said: list[str], disfluency: str) -> list[str]:
    """Wu et al., section 4.4. A word said twice running is corrected to one, or its line is filtered to nothing."""
    corrected = [word for word, _ in itertools.groupby(said)]
    return corrected if disfluency == "correct" or corrected == said else []


def selected(catalogues: Catalogues, catalogue: Json, selection: str) -> tuple[list[Song], Array]:
    """A catalogue's songs, and its pairs as `save_pairs` takes them."""
    version = catalogue["artist"], catalogue["version"]
    return catalogues.songs(*version), load_file(catalogues.folder(*version) / _FILE)[selection]


def load_pairs(
    catalogues: Catalogues, catalogue: Json, selection: str = SELECTIONS[0], disfluency: str = DISFLUENCIES[0]
) -> Iterator[Pair]:
    """Challenges and responses, as words. Each pair comes in both directions."""
    songs, pairs = selected(catalogues, catalogue, selection)
    lines = [line for song in songs for verse in song.verses for line in verse]
    for pair in pairs:
        first, second = (fluent(words(lines[line]), disfluency) for line in pair)
        if first and second:
            yield from ((first, second), (second, first))
