"""The quality of responses to lines of unseen songs, beside the lines that really came next. Needs `.[bench]`.

python -m bench.responses RAP_CORPUS REFEREE_PY WORK_FOLDER
"""

import dataclasses
import functools
import itertools
import time
from statistics import mean

import torch

from bench.quality import cast
from bench.quality.referee import Referee, parser
from experiments.wu.challenges import answer, challenges
from experiments.wu.judges import picked
from services.generator import responding
from services.generator.lstm import fused
from services.trainer.training import Trainer
from sixteen.output import table

_ABLATIONS = {
    "fused, no ITG": dataclasses.replace(fused.BLEND, grammar=0),
    "fused, ITG alone": dataclasses.replace(fused.BLEND, subject=0, inside=0),
    "fused, no steering": fused.Blend(0, 0, 0),
}


@torch.no_grad()
def _fluency(referee: Referee, lines: list[str]) -> float:
    """The referee's own measure of each line by itself, in batches."""
    (tokenizer, model), total = referee["_judge"](), 0.0
    texts = ["\n" + " ".join(referee["words"](line)) for line in lines]
    for _, alike in itertools.groupby(sorted(tokenizer(texts)["input_ids"], key=len), len):
        ids = torch.tensor(list(alike))
        total += float(model(ids, labels=ids).loss) * ids[:, 1:].numel()
    return total / sum(len(text.split()) for text in texts)


def measures(referee: Referee, asked: list[str], answers: list[str]) -> dict[str, float]:
    """An empty answer is a refusal, and counts as not rhyming."""
    words, pairs = referee["words"], [(a, b) for a, b in zip(asked, answers, strict=True) if b]

    def heard(line: str) -> bool:
        """The referee finds no rhyme for a word that its dictionary lacks."""
        return bool(referee["tails"](words(line)[-1]))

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
        "of those it can hear": mean(
            referee["end_rhyme"](a, b) for a, b in zip(asked, answers, strict=True) if heard(a)
        ),
        "fully": sum(referee["full_rhyme"](*pair) for pair in pairs) / len(asked),
        "inside": mean(inside(*pair) for pair in pairs),
        "nats": _fluency(referee, [b for _, b in pairs]),
        "picked": float(picked([a for a, _ in pairs], [b for _, b in pairs]).mean()),
        "shared": mean(mean(word in words(a) for word in words(b) or [""]) for a, b in pairs),
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--challenges", type=int, default=500)
    arguments = options.parse_args()
    responding.ENGINES |= {name: functools.partial(fused.answer, blend=blend) for name, blend in _ABLATIONS.items()}
    for title, [member, *_] in cast.casts(arguments, size=1):
        for engine in ("fused", "itg", "pbsmt"):
            Trainer(member.store).train_artist(member.name, arguments.base_minutes, engine=engine)
        asked, real = map(list, zip(*challenges(member.seen, member.unseen, arguments.challenges), strict=True))
        rows = {"the real next lines": measures(arguments.referee, asked, real) | {"ms": 0.0}}
        for engine in responding.ENGINES:
            started = time.process_time()
            answers = [answer(member.voice, engine, challenge) for challenge in asked]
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
