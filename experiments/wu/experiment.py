"""Section 4, step by step."""

import argparse
import functools
import importlib.util

import numpy as np

from experiments.bootstrap import Interval, interval, ratio
from experiments.models import default_voice
from experiments.work import Work
from experiments.wu import systems
from experiments.wu.challenges import answer, challenges, split
from experiments.wu.comparisons import FUSED, compare
from experiments.wu.detector import accuracy, hmm_agreement
from experiments.wu.measures import attested, measure
from scripts.fitting.gold import Marked, read_gold
from shared.arrays import Array
from shared.catalogues import Song, tally
from shared.errors import NotFoundError, SixteenError, UnavailableError
from shared.progress import Progress, part
from shared.store import Json, Store

REAL = "The real next lines"


def _intervals(measured: dict[str, Array], seed: int) -> dict[str, Interval]:
    return {name: interval(functools.partial(ratio, parts), parts.shape[1], seed) for name, parts in measured.items()}


def _fused(store: Store, songs: list[Song], asked: list[str], seed: int, progress: Progress) -> Json:
    voice, responses = default_voice(store, songs, part(progress, 0, 0.7)), []
    for done, challenge in enumerate(asked):
        progress(0.7 + 0.3 * done / len(asked), "responding")
        responses.append(answer(voice, "fused", challenge, seed))
    return {"responses": responses}


def _judged(asked: list[str], responses: list[str]) -> Json:
    from experiments.wu.judges import judge  # only now, as it needs transformers

    return {name: parts.tolist() for name, parts in judge(asked, responses).items()}


def _gold(arguments: argparse.Namespace) -> list[Marked]:
    try:
        return read_gold(arguments.gold)[0] if arguments.gold else []
    except OSError as error:
        raise NotFoundError(f"--gold cannot be read: {error}. docs/rhyme-scorer.md describes its files.") from error


def _detector(work: Work, seen: list[Song], gold: list[Marked], seed: int) -> Json:
    verses, marks = [verse for song in seen for verse in song.verses], [(one.lines, one.scheme) for one in gold]
    counts = work.result("detector", {"gold": marks}, lambda: hmm_agreement(verses, gold).tolist())
    return {"verses": len(gold), "accuracy": _intervals(accuracy(np.array(counts)), seed)}


def experiment(work: Work, arguments: argparse.Namespace, progress: Progress) -> Json:
    if arguments.judges and not importlib.util.find_spec("transformers"):
        raise UnavailableError("--judges needs transformers. Run `pip install '.[bench]'`, or leave it out.")
    seed, artist, gold = arguments.seed, work.artist(arguments.artist), _gold(arguments)
    seen, unseen = split(work.songs())
    own, test = [song for song in seen if song.artist == artist], challenges(seen, unseen, arguments.challenges, seed)
    if len(test) < 2 or not own:
        raise SixteenError("A tenth of the songs are held out for challenges, and these are too few. Give more.")
    asked, steps = [challenge for challenge, _ in test], len(systems.SYSTEMS) + 2
    setting, answers = {"seed": seed, "challenges": len(asked)}, dict[str, Json]()

    def step(name: str) -> Progress:
        return part(progress, len(answers) / steps, (len(answers) + 1) / steps, f"{name}: ")

    store, tuned = work.store("systems", {}), arguments.tuned
    for system in systems.SYSTEMS:
        respond = functools.partial(systems.respond, store, seen, system, tuned, asked, step(str(system)))
        answers[str(system)] = work.result("responses", setting | {"system": system, "tuned": tuned}, respond)
    respond = functools.partial(_fused, work.store("default", {"artist": artist}), own, asked, seed, step("fused"))
    answers[FUSED] = work.result("responses", setting | {"fused": artist}, respond)
    answers[REAL] = {"responses": [line for _, line in test]}

    heard, measured = attested(unseen), dict[str, dict[str, Array]]()
    for name, responses in ((name, found["responses"]) for name, found in answers.items()):
        progress((steps - 1 + len(measured) / len(answers)) / steps, f"measuring {name}")
        measured[name] = measure(asked, responses, heard)
        if arguments.judges:
            judged = work.result("judges", {"lines": [asked, responses]}, functools.partial(_judged, asked, responses))
            measured[name] |= {measure: np.array(parts) for measure, parts in judged.items()}
    del measured[REAL]["attested"]  # they are lines of the very songs that attest
    progress(1, "resampling" + ", and testing the HMM" * bool(gold))
    return {
        "seed": seed,
        "artist": artist,
        "tuned": tuned,
        "training": tally(seen),
        "challenges": asked,
        "systems": {name: found | {"measures": _intervals(measured[name], seed)} for name, found in answers.items()},
        "comparisons": compare(measured, seed),
        "detector": _detector(work, seen, gold, seed) if gold else None,
    }
