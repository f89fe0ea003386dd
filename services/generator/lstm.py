"""Engine `lstm`: each line is written from its rhyme backwards."""

import numpy as np

from services.generator import style
from services.generator.beam import Brief, Context, Line, search
from services.generator.copy_guard import CopyGuard
from services.generator.taste import TASTE
from services.generator.voice import Voice
from shared.coefficients import Array
from shared.errors import SixteenError
from shared.language import LANGUAGES
from shared.options import WriteOptions
from shared.step import MASKED
from shared.stock import slot
from shared.text import Verse, words
from shared.vocabulary import COMMA, LINE, UNKNOWN, VERSE

_ROUNDS = 4  # searches for one line, before its rhyme is begun again
_RESTARTS = 12
_HEARD = 4  # syllables of an end rhyme that can earn a reward
_MEMORY = 24  # lines
_WARMING = 0.3  # for each search after the first: a cold one only finds the same lines again


class _StuckError(Exception):
    """No next line was found. The message names the constraint in the way."""


class _Draft:
    """A verse so far."""

    def __init__(self, voice: Voice, options: WriteOptions, rng: np.random.Generator) -> None:
        self.voice, self.options, self.rng = voice, options, rng
        self.groups, self.lengths = style.groups(voice, options, rng), style.lengths(voice, options, rng)
        self.rewards = style.Rewards(voice, options)
        self.guard = None if options.max_copy is None else CopyGuard(voice, options.max_copy)
        self.lines: list[Line] = []

        self.steer = TASTE.fondness * voice.fondness + TASTE.rarity * voice.rarity - TASTE.unheard * voice.unheard
        self.steer[voice.levels > LANGUAGES.index(options.language)] = MASKED
        self.steer[[UNKNOWN, VERSE, LINE, -1]] = MASKED
        self.steer[COMMA] = -TASTE.pause

    def text(self) -> Verse:
        return [self.voice.vocabulary.render(line.tokens) for line in self.lines]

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
            gumbel = -np.log(self.rng.standard_exponential(len(bias), np.float32) + 1e-9)
            bias += TASTE.opening_noise * self.options.temperature * gumbel
            for end in ends[-4:]:
                bias[rhymes.same_sound(end)] -= TASTE.used_sound
        bias[[COMMA, *ends[-32:]]] = MASKED
        return bias

    def _memory(self) -> tuple[Array, Array]:
        """For each word and each pair: the verse moves on from what it has said, but by way of its last line."""
        voice, steer, pairs = self.voice, self.steer.copy(), -TASTE.stock * self.voice.base.stock
        if not self.lines:
            return steer, pairs
        said = np.concatenate([line.tokens for line in self.lines[-_MEMORY:]])
        np.subtract.at(pairs, slot(said[1:], said[:-1]), TASTE.used_pair)
        used, times = np.unique(said, return_counts=True)
        telling, excess = voice.telling[used], np.log((times + 1) / (1 + len(said) * voice.share[used]))
        steer[used] -= TASTE.used_word * telling * times + TASTE.overused * (1 - telling) * excess
        subjects = [token for token in self.lines[-1].tokens if voice.telling[token] > 0.5]
        steer += TASTE.follow * voice.meanings.closeness(subjects) * voice.telling
        return steer, pairs

    def _brief(self, attempt: int) -> Brief:
        rhymes, depth, earlier = self.voice.rhymes, self.options.rhyme_depth, self.rhymes_with()
        steer, pairs = self._memory()
        internal = self.rewards.rhyme * rhymes.answers(self.lines[-1].tokens if self.lines else [])
        answered = self.lines[earlier[-1]].tokens if earlier else []
        echo = rhymes.echo(answered, (depth or _HEARD) if earlier else 0)
        return Brief(
            self.lengths,
            steer + internal,
            self._ending() - internal,
            pairs,
            echo,
            depth=len(echo) if depth else 0,
            for_depth=0 if depth else self.rewards.depth,
            for_rhyme=self.rewards.rhyme,
            noise=TASTE.noise * (self.options.temperature + _WARMING * attempt),
        )

    def _original(self, line: Line) -> bool:
        if not self.guard:
            return True
        render = self.voice.vocabulary.render
        before = " ".join(render(earlier.tokens) for earlier in self.lines[-self.guard.reach :])
        return self.guard.allows(words(before), render(line.tokens))

    def next_line(self) -> Line:
        blank = np.zeros((1, self.voice.hidden), np.float32)
        context = self.lines[-1].context if self.lines else Context((VERSE,), blank, blank)
        problem = "No line has both this --rhyme-depth and these --syllables. Ask for less depth."
        for attempt in range(_ROUNDS):
            brief = self._brief(attempt)
            if (brief.steer + brief.ending).max() < MASKED / 2:
                raise _StuckError("The model knows too few rhymes for this --scheme. Use each letter fewer times.")
            for line in search(self.voice, context, brief, self.rng):
                if self._original(line):
                    return line
                problem = f"Every line found copies more than {self.options.max_copy} words. Raise --max-copy."
        raise _StuckError(problem)


def write(voice: Voice, options: WriteOptions, seed: int) -> Verse:
    draft, restarts = _Draft(voice, options, np.random.default_rng(seed)), 0
    while len(draft.lines) < options.lines:
        try:
            draft.lines.append(draft.next_line())
            if len(draft.lines) < options.lines:
                draft.rewards.update(draft.text())
        except _StuckError as stuck:
            if (restarts := restarts + 1) > _RESTARTS:
                raise SixteenError(str(stuck)) from None
            del draft.lines[min(draft.rhymes_with(), default=max(0, len(draft.lines) - 1)) :]
    return draft.text()
