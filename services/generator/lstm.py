"""Engine `lstm`: each line is written from its rhyme backwards, and the best of several candidates is kept."""

import itertools
from collections import Counter

import numpy as np

from services.generator.copy_guard import CopyGuard
from services.generator.lines import Candidate, Context, draw_lines
from services.generator.voice import Voice
from shared.coefficients import Array
from shared.errors import SixteenError
from shared.language import LANGUAGES
from shared.options import WriteOptions
from shared.schemes import rhyme_groups
from shared.step import MASKED
from shared.text import Verse, words
from shared.vocabulary import COMMA, VERSE

_CANDIDATES = 8  # for each line
_ROUNDS = 8  # of candidates for one line, before its rhyme is begun again
_RESTARTS = 12
_SHORTEST, _LONGEST = 7, 16  # syllables in a bar

# Penalties and rewards, in nats.
_USED_WORD, _USED_PAIR, _USED_SOUND = 1.0, 2.0, 2.0  # by this verse
_STOCK_PAIR = 3.0
_PAUSE = 1.5  # a comma lets the model join two halves that have nothing to do with each other
_RARITY = 0.5  # for each nat of a word's surprise out of context


class _StuckError(Exception):
    """No next line was found. The message names the constraint in the way."""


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

    def text(self, start: int = 0) -> Verse:
        return [self.voice.vocabulary.render(line.tokens) for line in self.lines[start:]]

    def rhymes_with(self) -> list[int]:
        """The earlier lines that the next one must rhyme with."""
        return [i for i, group in enumerate(self.groups[: len(self.lines)]) if group == self.groups[len(self.lines)]]

    def _ending(self) -> Array:
        """What the next line may end on: a rhyme for every line of its group, or else a new sound."""
        ends, rhymes = [line.tokens[-1] for line in self.lines], self.voice.rhymes
        if earlier := self.rhymes_with():
            bias: Array = np.minimum.reduce([rhymes.partners(ends[i]) for i in earlier])
        else:
            bias = rhymes.openers(self.groups.count(self.groups[len(ends)])).copy()
            for end in ends[-4:]:
                bias[rhymes.same_sound(end)] -= _USED_SOUND
        bias[ends[-32:]] = MASKED
        return bias

    def _repetition(self) -> Array:
        """A word that the verse has lately used is less likely, by how much it says."""
        bias = np.zeros_like(self.banned)
        used = [token for line in self.lines[-16:] for token in line.tokens]
        np.subtract.at(bias, used, _USED_WORD * (self.voice.surprise[used] / 4 - 1).clip(0, 1))
        bias[COMMA] = -_PAUSE
        return bias

    def _merit(self, line: Candidate, pairs: Counter[tuple[int, int]]) -> float:
        """Likelihood over that of the same words out of context: likelihood alone would choose bland lines."""
        stock = self.voice.stock_pairs
        worn = sum(_USED_PAIR * pairs[p] + _STOCK_PAIR * stock.get(p, 0) for p in itertools.pairwise(line.tokens))
        gain = _RARITY * self.voice.surprise[line.tokens].sum() - sum(line.losses)
        return float(gain - worn) / len(line.tokens)

    def _original(self, line: Candidate) -> bool:
        if not self.guard:
            return True
        return self.guard.allows(words(" ".join(self.text(-24))), self.voice.vocabulary.render(line.tokens))

    def next_line(self) -> Candidate:
        voice, options = self.voice, self.options
        blank = np.zeros(voice.hidden, np.float32)
        context = self.lines[-1].context if self.lines else Context(VERSE, blank, blank)
        constraints, ending = self.banned + self._repetition(), self._ending()
        if (voice.bias + constraints + ending).max() < MASKED / 2:
            raise _StuckError("The model knows too few rhymes for this --scheme. Use each letter fewer times.")
        pairs = Counter(pair for line in self.lines for pair in itertools.pairwise(line.tokens))
        problem = "No whole line came of this --temperature. Choose one nearer 1."
        for attempt in range(_ROUNDS):
            scale = 1 / (options.temperature + 0.1 * attempt)  # a cold model only draws the same lines again
            bias = voice.bias * scale + constraints
            budgets = self.length + self.rng.integers(-1, 2, _CANDIDATES)
            candidates = filter(_well_formed, draw_lines(voice, context, budgets, bias + ending, bias, scale, self.rng))
            for line in sorted(candidates, key=lambda line: -self._merit(line, pairs)):
                if self._original(line):
                    return line
                problem = f"Every line found copies more than {options.max_copy} words. Raise --max-copy."
        raise _StuckError(problem)


def _well_formed(line: Candidate) -> bool:
    """Three words or more, the first of them no comma, and no stutter."""
    pairs = list(itertools.pairwise(token for token in line.tokens if token != COMMA))
    if len(pairs) < 2 or line.tokens[0] == COMMA or len(set(pairs)) < len(pairs):
        return False
    return all(a != b for a, b in [*pairs, *itertools.pairwise(line.tokens)])


def write(voice: Voice, options: WriteOptions, seed: int) -> Verse:
    draft, restarts = _Draft(voice, options, np.random.default_rng(seed)), 0
    while len(draft.lines) < options.lines:
        try:
            draft.lines.append(draft.next_line())
        except _StuckError as stuck:
            if (restarts := restarts + 1) > _RESTARTS:
                raise SixteenError(str(stuck)) from None
            del draft.lines[min(draft.rhymes_with(), default=max(0, len(draft.lines) - 1)) :]
    return draft.text()
