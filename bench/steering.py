"""How well verses follow a topic and meet constraints, and what that costs in fluency. Needs `pip install .[bench]`.

python -m bench.steering RAP_CORPUS REFEREE_PY WORK_FOLDER
"""

import random
from collections import Counter
from statistics import mean

import numpy as np

from bench.quality import cast, requests
from bench.quality.cast import Member
from bench.quality.judge import E5, MINILM, encoder
from bench.quality.referee import Referee, parser
from bench.quality.requests import CONTROLS, TOPICS
from shared.errors import SixteenError
from sixteen.output import table

_REQUESTS = 30  # of each member


def _topics(referee: Referee, members: list[Member]) -> None:
    rows = []
    for number, member in enumerate(members):
        verses = [member.written(topic=topic, seed=100 * number + seed)[0] for seed, topic in enumerate(TOPICS)]
        named = [(topic.split()[-1], verse) for topic, verse in zip(TOPICS, verses, strict=True)]
        without = [
            " ".join(word for word in referee["words"](" ".join(verse)) if word != name) for name, verse in named
        ]

        def recognised(judge: str, texts: list[str]) -> float:
            chosen = (encoder(judge)(texts) @ encoder(judge)(list(TOPICS)).T).argmax(1)
            return float((chosen == np.arange(len(TOPICS))).mean())

        texts = ["\n".join(verse) for verse in verses]
        lines = mean(sum(name in referee["words"](line) for line in verse) for name, verse in named)
        rows.append([recognised(MINILM, texts), recognised(MINILM, without), recognised(E5, texts), lines])
    header = ["topic recognised", "with its word taken out", "by e5-small", "lines with its word"]
    cells = [
        [name, *(f"{value:.2f}" for value in row)]
        for name, row in (("mean", np.mean(rows, 0)), ("least", np.min(rows, 0)))
    ]
    print(table(["", *header], cells), end="\n\n", flush=True)


def _constraints(referee: Referee, members: list[Member]) -> None:
    outcomes: Counter[str] = Counter()
    for number, member in enumerate(members):
        for seed in range(_REQUESTS * number, _REQUESTS * (number + 1)):
            request = requests.mixed(referee, member, random.Random(seed))
            try:
                unmet = requests.unmet(referee, request, member.written(seed=seed, **request)[0])
            except SixteenError as error:
                print(f"Refused: {error}")
                outcomes["refused"] += 1
            else:
                outcomes[f"the referee disputes {', '.join(unmet)}" if unmet else "met"] += 1
    print(table(["requests", ""], outcomes.most_common()), end="\n\n", flush=True)


def _fluency(referee: Referee, members: list[Member]) -> None:
    """The same seeds throughout, and each verse has a value of its own for the control."""
    rows = []
    for control in (None, *CONTROLS):
        verses = []
        for seed, member in enumerate(members * (_REQUESTS // len(members))):
            asked = {control: requests.controls(member, random.Random(seed))[control]} if control else {}
            try:
                verses += member.written(seed=seed, **asked)
            except SixteenError as error:
                print(f"Refused: {error}")
        rows.append([control or "none", len(verses), f"{referee['fluency'](verses):.2f}"])
    print(table(["control", "verses", "nats a word"], rows), end="\n\n", flush=True)


def main() -> None:
    arguments = parser(__doc__).parse_args()
    for title, members in cast.casts(arguments):
        print(f"Ten {title}\n")
        for measure in (_topics, _constraints, _fluency):
            measure(arguments.referee, members)


if __name__ == "__main__":
    main()
