"""Sections 4 to 6, step by step."""

import argparse
import functools
import random
import statistics

from experiments.models import default_voice
from experiments.potash.analysis import analyse
from experiments.potash.measures import DENSITIES, Measurer
from experiments.potash.systems import Systems
from experiments.work import Work
from services.generator.writing import write_verses
from shared.catalogues import MIN_WORDS, Song, tally
from shared.errors import SixteenError
from shared.options import LSTM_FREE, NGRAM, WriteOptions
from shared.progress import Progress, part
from shared.settings import settings
from shared.store import Json, Store
from shared.text import verse_words

_SAMPLED = 100  # of the artist's verses, for their density: section 6.4


def _long_verses(work: Work, artist: str, least: int) -> list[Song]:
    """Section 4.1."""
    songs = [
        Song(song.artist, song.title, verses)
        for song in work.songs()
        if song.artist == artist and (verses := [verse for verse in song.verses if len(verse_words(verse)) >= least])
    ]
    if (size := tally(songs))["words"] < MIN_WORDS or size["verses"] < 2:
        raise SixteenError(
            f"{artist!r} has {size['words']:,} words in verses of {least} or more, and the experiment needs "
            f"{MIN_WORDS} in two or more. Lower --min-words, or give more lyrics."
        )
    return songs


def _default(store: Store, songs: list[Song], count: int, seed: int, progress: Progress) -> Json:
    """Its verses are as long as the artist's, since similarity grows with length."""
    lines = min(statistics.median_low(len(v) for song in songs for v in song.verses), settings().max_verse_lines)
    options = WriteOptions(count=count, seed=seed * count, lines=lines, language="uncensored", max_copy=None)
    written = write_verses(default_voice(store, songs, part(progress, 0, 0.7)), options, part(progress, 0.7, 1))
    return {"verses": [verse["lines"] for verse in written]}


def experiment(work: Work, arguments: argparse.Namespace, progress: Progress) -> Json:
    artist, seed, count = work.artist(arguments.artist), arguments.seed, arguments.verses
    songs, data = _long_verses(work, artist, arguments.min_words), {"artist": artist, "least": arguments.min_words}
    systems, measure, drawn = Systems(songs, count, seed), Measurer(songs), data | {"seed": seed, "verses": count}
    verses = [verse for song in songs for verse in song.verses]
    own = measure(random.Random(seed).sample(verses, min(_SAMPLED, len(verses))))
    points: dict[str, list[Json]] = {NGRAM: [], LSTM_FREE: []}

    for order in range(1, arguments.orders + 1):
        progress(0.05 * (order - 1) / arguments.orders, f"{NGRAM}: order {order}")
        found = work.result(NGRAM, drawn | {"order": order}, functools.partial(systems.ngram, order))
        points[NGRAM].append({"place": order, **found, "measures": measure(found["verses"])})

    run = drawn | {"noise": arguments.weight_noise, "every": arguments.every}
    for done in range(arguments.points):
        iteration, share = (done + 1) * arguments.every, 0.8 / arguments.points
        step = part(progress, 0.05 + done * share, 0.05 + (done + 1) * share, f"{LSTM_FREE}: ")
        train = functools.partial(systems.lstm, work.store(LSTM_FREE, run), arguments.weight_noise, iteration, step)
        found = work.result(LSTM_FREE, run | {"iteration": iteration}, train)
        points[LSTM_FREE].append({"place": iteration, **found, "measures": measure(found["verses"])})

    write = functools.partial(
        _default, work.store("default", data), songs, count, seed, part(progress, 0.85, 1, "lstm: ")
    )
    default = work.result("lstm", drawn, write)

    densities = {name: statistics.mean(own[name]) for name in DENSITIES}
    return run | {
        "training": tally(songs) | {"vocabulary": len(systems.vocabulary), "tokens": len(systems.text)},
        "densities": densities,
        "points": points,
        "analysis": {engine: analyse(found, densities, seed) for engine, found in points.items()},
        "default": default | {"measures": measure(default["verses"])},
    }
