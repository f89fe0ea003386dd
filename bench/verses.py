"""The quality of verses, beside the artist's own unseen ones and markovify's. Needs `pip install .[bench]`.

python -m bench.verses RAP_CORPUS REFEREE_PY WORK_FOLDER
"""

import random
from statistics import mean

import markovify
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from bench.quality import cast
from bench.quality.cast import LINES, Member, sixteens
from bench.quality.referee import Referee, parser
from bench.quality.transfer import perplexities
from services.evaluator.profile import Profile
from shared.rhyme.detection import detect
from shared.text import Verse
from sixteen.output import table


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
        "Sixteen": artist.written(count=count),
        "--scheme AABB": artist.written(count=30, scheme="AABB"),
        "--rhyme-depth 6": artist.written(count=30, rhyme_depth=6),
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
        verses, pronouncer = member.written(count=count), member.voice.pronouncer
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
    arguments = parser(__doc__).parse_args()
    for title, members in cast.casts(arguments):
        if title == "artists":
            _one_artist(arguments.referee, members[0], 100)
        _ten(arguments.referee, title, members, 30, transfer=title == "writers")


if __name__ == "__main__":
    main()
