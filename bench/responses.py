"""The quality of responses to lines of unseen songs, beside the lines that really came next. Needs `.[bench]`.

python -m bench.responses RAP_CORPUS REFEREE_PY WORK_FOLDER
"""

import dataclasses
import functools
import itertools
import random
import time
from statistics import mean

import numpy as np

from bench.quality import cast
from bench.quality.cast import Member
from bench.quality.judge import MINILM, encoder
from bench.quality.referee import Referee, parser
from services.generator import responding
from services.generator.lstm import fused
from services.trainer.training import Trainer
from shared.errors import SixteenError
from shared.notes import rapped
from shared.options import RespondOptions
from sixteen.output import table

_RIVALS, _DRAWS = 9, 20
_ABLATIONS = {
    "fused, no ITG": dataclasses.replace(fused.BLEND, grammar=0),
    "fused, ITG alone": dataclasses.replace(fused.BLEND, subject=0, inside=0),
    "fused, no steering": fused.Blend(0, 0, 0),
}


def challenges(member: Member, count: int, seed: int = 0) -> list[tuple[str, str]]:
    """Lines that the model has not seen, each with the line after it."""
    seen = {line for song in member.seen for verse in song.verses for line in verse}
    verses = (verse for song in member.unseen for verse in song.verses)
    pairs = {
        a: b for verse in verses for a, b in itertools.pairwise(verse) if a not in seen and len(rapped(a).split()) > 3
    }
    return random.Random(seed).sample(list(pairs.items()), min(count, len(pairs)))


def _picked(asked: list[str], answers: list[str]) -> float:
    """How often an answer is closer to its own challenge than to nine others, over many draws of those."""
    rng, cosines = np.random.default_rng(0), encoder(MINILM)(answers) @ encoder(MINILM)(asked).T
    rows = np.arange(len(asked))[:, None, None]
    rivals = (rows + rng.integers(1, len(asked), (len(asked), _DRAWS, _RIVALS))) % len(asked)
    return float((cosines.diagonal()[:, None] > cosines[rows, rivals].max(2)).mean())


def measures(referee: Referee, asked: list[str], answers: list[str]) -> dict[str, float]:
    """An empty answer is a refusal, and counts as not rhyming."""
    words, pairs = referee["words"], [(a, b) for a, b in zip(asked, answers, strict=True) if b]

    def inside(a: str, b: str) -> bool:
        ends = (words(line)[:-1] for line in (a, b))
        return any(
            referee["end_rhyme"](x, y) and _coda(x) == _coda(y)
            for x, y in itertools.product(*ends)
            if len(x) > 2 < len(y)
        )

    def _coda(word: str) -> str:
        phones = referee["pronunciations"](word)[0]
        return "" if phones[-1][-1].isdigit() else str(phones[-1])

    return {
        "rhymes": sum(referee["end_rhyme"](*pair) for pair in pairs) / len(asked),
        "fully": sum(referee["full_rhyme"](*pair) for pair in pairs) / len(asked),
        "inside": mean(inside(*pair) for pair in pairs),
        "nats": referee["fluency"]([[b] for _, b in pairs]),
        "picked": _picked([a for a, _ in pairs], [b for _, b in pairs]),
        "shared": mean(mean(word in words(a) for word in words(b) or [""]) for a, b in pairs),
    }


def answered(member: Member, engine: str, asked: list[str]) -> list[str]:
    """Unfiltered, as the real next lines are."""
    answers = []
    for challenge in asked:
        options = RespondOptions(challenge=[challenge], engine=engine, language="uncensored")
        try:
            answers.append(responding.respond(member.voice, options)[0][0]["lines"][0])
        except SixteenError:
            answers.append("")
    return answers


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--challenges", type=int, default=500)
    arguments = options.parse_args()
    responding.ENGINES |= {name: functools.partial(fused.answer, blend=blend) for name, blend in _ABLATIONS.items()}
    for title, [member, *_] in cast.casts(arguments, size=1):
        for engine in ("fused", "itg", "pbsmt"):
            Trainer(member.store).train_artist(member.name, arguments.base_minutes, engine=engine)
        asked, real = map(list, zip(*challenges(member, arguments.challenges), strict=True))
        rows = {"the real next lines": measures(arguments.referee, asked, real) | {"ms": 0.0}}
        for engine in responding.ENGINES:
            started = time.process_time()
            answers = answered(member, engine, asked)
            ms = 1000 * (time.process_time() - started) / len(asked)
            rows[engine] = measures(arguments.referee, asked, answers) | {"ms": ms}
        cells = [[name, *(f"{value:.3f}" for value in row.values())] for name, row in rows.items()]
        print(
            table([f"{member.name} among the {title}: {len(asked)} lines", *rows["fused"]], cells),
            end="\n\n",
            flush=True,
        )


if __name__ == "__main__":
    main()
