"""Engine `lstm`: each line is written from its rhyme backwards, and the best of several candidates is kept."""

import itertools
from collections import Counter

import numpy as np

from services.generator.copy_guard import CopyGuard
from services.generator.lines import Candidate, Context, draw_lines
from services.generator.voice import Voice
from shared.errors import SixteenError
from shared.language import LANGUAGES
from shared.options import WriteOptions
from shared.schemes import rhyme_groups
from shared.step import MASKED, Array
from shared.text import Verse, words
from shared.vocabulary import COMMA, MARKS, VERSE

P = dict(K=8, lam=0.3, pair=0.5, rep=1.0, comma=0.0, T=1.0, endw=1.0, sound=2.0)
_ROUNDS = 8  # of candidates for one line, before the rhyme is begun again
_RESTARTS = 12
_SHORTEST, _LONGEST = 7, 16  # syllables in a bar


class _Draft:
    """A verse so far."""

    def __init__(self, voice: Voice, options: WriteOptions, rng: np.random.Generator) -> None:
        self.voice, self.options, self.rng = voice, options, rng
        self.groups = rhyme_groups(options.scheme or "AA"[: options.lines], options.lines)
        self.guard = None if options.max_copy is None else CopyGuard(voice, options.max_copy)
        self.banned = np.where(voice.levels > LANGUAGES.index(options.language), MASKED, 0).astype(np.float32)
        self.lines: list[Candidate] = []

        habits = np.array(voice.manifest["line_lengths"][_SHORTEST : _LONGEST + 1]) + 1.0
        self.length = _SHORTEST + rng.choice(len(habits), 5, p=habits / habits.sum()).mean().round().astype(int)

    def rhymes_with(self) -> list[int]:
        """The earlier lines that the next one must rhyme with."""
        return [i for i, group in enumerate(self.groups[: len(self.lines)]) if group == self.groups[len(self.lines)]]

    def _ending(self) -> Array:
        """What the next line may end on: a rhyme for every line of its group, or else a new sound."""
        ends, rhymes = [line.tokens[-1] for line in self.lines], self.voice.rhymes
        if earlier := self.rhymes_with():
            bias: Array = np.minimum.reduce([rhymes.partners(ends[i]) for i in earlier])
        else:
            bias = rhymes.openers.copy()
            for end in ends[-4:]:
                bias[rhymes.same_sound(end)] -= P["sound"]
        bias[ends[-32:]] = MASKED
        return bias

    def _repetition(self) -> Array:
        """A word that the verse has lately used is less likely, by how much it says."""
        bias = np.zeros_like(self.banned)
        used = [token for line in self.lines[-16:] for token in line.tokens]
        np.subtract.at(bias, used, P["rep"] * (self.voice.surprise[used] / 4 - 1).clip(0, 1))
        bias[COMMA] = -P["comma"]
        return bias

    def _merit(self, line: Candidate, pairs: Counter[tuple[int, int]]) -> float:
        """Likelihood over that of the same words out of context: likelihood alone would choose bland lines."""
        repeated = sum(pairs[pair] for pair in itertools.pairwise(line.tokens))
        gain = P["lam"] * self.voice.surprise[line.tokens].sum() - sum(line.losses)
        return float(gain - P["pair"] * repeated) / len(line.tokens)

    def _acceptable(self, line: Candidate, masks: tuple[Array, Array]) -> bool:
        tokens = line.tokens
        if len(tokens) < 3 or tokens[0] < len(MARKS) or masks[0][tokens[-1]] < MASKED / 2:
            return False
        pairs = list(itertools.pairwise(tokens))
        if len(set(pairs)) < len(pairs) or any(a == b for a, b in pairs):
            return False
        render = self.voice.vocabulary.render
        if not self.guard:
            return True
        return self.guard.allows(words(" ".join(render(line.tokens) for line in self.lines[-24:])), render(tokens))

    def next_line(self) -> Candidate | None:
        voice = self.voice
        blank = np.zeros(voice.hidden, np.float32)
        context = self.lines[-1].context if self.lines else Context(VERSE, blank, blank)
        constraints, ending = self.banned + self._repetition(), self._ending()
        pairs = Counter(pair for line in self.lines for pair in itertools.pairwise(line.tokens))
        for attempt in range(_ROUNDS):
            scale = 1 / (self.options.temperature + 0.1 * attempt)  # a cold model only draws the same lines again
            bias = voice.bias * scale + constraints
            if (last := bias + ending).max() < MASKED / 2:
                return None
            budgets = self.length + self.rng.integers(-1, 2, int(P["K"]))
            candidates = draw_lines(voice, context, budgets, last, bias, scale, self.rng)
            for line in sorted(candidates, key=lambda line: -self._merit(line, pairs)):
                if self._acceptable(line, (last, bias)):
                    return line
        return None


def write(voice: Voice, options: WriteOptions, seed: int) -> Verse:
    draft, restarts = _Draft(voice, options, np.random.default_rng(seed)), 0
    while len(draft.lines) < options.lines:
        if line := draft.next_line():
            draft.lines.append(line)
        elif (restarts := restarts + 1) <= _RESTARTS:
            del draft.lines[min(draft.rhymes_with(), default=max(0, len(draft.lines) - 1)) :]
        else:
            raise SixteenError("no")
    return [voice.vocabulary.render(line.tokens) for line in draft.lines]
