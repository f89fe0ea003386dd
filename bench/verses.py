"""The quality of verses, beside the artist's own unseen ones and markovify's. Needs `pip install .[bench]`.

python -m bench.verses RAP_CORPUS REFEREE_PY WORK_FOLDER

The referee is a module that shares no code with Sixteen. Models are kept in WORK_FOLDER, and used again.
"""

import argparse
import random
import runpy
from pathlib import Path
from statistics import mean
from typing import Any

import markovify
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from bench.quality import cast
from bench.quality.cast import LINES, Member, sixteens
from bench.quality.transfer import perplexities
from services.evaluator.profile import Profile
from services.generator.writing import write_verses
from shared.options import WriteOptions
from shared.rhyme.detection import detect
from shared.text import Verse
from sixteen.output import table

Referee = dict[str, Any]


def _written(member: Member, count: int, **options: Any) -> list[Verse]:
    return [verse["lines"] for verse in write_verses(member.voice, WriteOptions(count=count, **options))]


def _markov(lines: list[str], count: int) -> list[Verse]:
    random.seed(0)
    model = markovify.NewlineText("\n".join(lines), well_formed=False)
    made = filter(None, iter(lambda: model.make_sentence(tries=50) or "", None))
    return [[next(made) for _ in range(LINES)] for _ in range(count)]


def _one_artist(referee: Referee, artist: Member, count: int) -> None:
    seen = [verse for song in artist.seen for verse in song.verses]
    systems = {
        "unseen verses": sixteens(artist.unseen)[:count],
        "markovify": _markov([line for verse in seen for line in verse], 30),
        "Sixteen": _written(artist, count),
        "--scheme AABB": _written(artist, 30, scheme="AABB"),
        "--rhyme-depth 6": _written(artist, 30, rhyme_depth=6),
    }
    reports = [referee["report"](verses, referee["Catalogue"](seen), len(verses)) for verses in systems.values()]
    rows = [["verses", *map(len, systems.values())], *([name, *(r[name] for r in reports)] for name in reports[0])]
    print(table([artist.name, *systems], rows), end="\n\n", flush=True)


def _ten(referee: Referee, title: str, members: list[Member], count: int, transfer: bool) -> None:
    known = [("\n".join(verse), member.name) for member in members for verse in sixteens(member.seen)]
    classifier = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(class_weight="balanced"))
    classifier.fit(*zip(*known, strict=True))

    def named(member: Member, verses: list[Verse]) -> float:
        return float((classifier.predict(["\n".join(verse) for verse in verses]) == member.name).mean())

    rows = []
    for member in members:
        verses, pronouncer = _written(member, count), member.voice.pronouncer
        row = {
            "density": mean(rhymes.density for rhymes in detect(verses, pronouncer)),
            "theirs": Profile.of(member.seen, pronouncer).mean["rhyme_density"],
            "named": named(member, verses),
            "unseen named": named(member, sixteens(member.unseen)),
            "nats": referee["fluency"](verses[:15]),
            "distinct": referee["distinct_bigrams"](verses),
            "seconds": member.voice.manifest["training"]["seconds"],
        }
        rows.append(
            row | (dict(zip(("perplexity", "from nothing"), perplexities(member), strict=True)) if transfer else {})
        )
    rows.append({name: mean(row[name] for row in rows) for name in rows[0]})
    names = [*(member.name for member in members), "mean"]
    cells = [[name, *(f"{value:.3f}" for value in row.values())] for name, row in zip(names, rows, strict=True)]
    print(table([title, *rows[0]], cells), end="\n\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("rap", "referee", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--artist", default="Fabolous")
    parser.add_argument("--base-minutes", type=float, default=20)
    parser.add_argument("--minutes", type=float, default=0.5, help="for each artist")
    parser.add_argument("--only", choices=("artists", "writers"))
    arguments = parser.parse_args()
    referee, songs = runpy.run_path(arguments.referee), cast.corpus(arguments.rap, arguments.work, arguments.artist)
    if arguments.only != "writers":
        artists = cast.artists(songs, arguments.work, arguments.base_minutes, arguments.minutes)
        _one_artist(referee, artists[0], 100)
        _ten(referee, "artist", artists, 30, transfer=False)
    if arguments.only != "artists":
        _ten(referee, "writer", cast.writers(songs, arguments.work), 30, transfer=True)


if __name__ == "__main__":
    main()
