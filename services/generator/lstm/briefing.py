"""Turns a place on a sheet into a brief: what the line must rhyme with, and what the lines around it call for."""

import numpy as np

from services.generator import meaning
from services.generator.lstm.anchors import partners
from services.generator.lstm.beam import gumbel
from services.generator.lstm.brief import Brief
from services.generator.lstm.sheet import Sheet
from services.generator.lstm.style import Rewards
from services.generator.lstm.taste import TASTE
from services.generator.passage import Passage
from services.generator.rules import Rules
from services.generator.voice import Voice
from shared import stock
from shared.arrays import Array
from shared.options import Controls
from shared.step import MASKED
from shared.vocabulary import COMMA, UNKNOWN, key

_HEARD = 4  # syllables of an end rhyme that can earn a reward
_MEMORY = 24  # lines
_REFRAIN = 5  # lines, after which a topic's own word may come again
_WARMING = 0.3  # for each search after the first: a cold one only finds the same lines again
_MOST_USES = 255


class Briefer:
    def __init__(self, voice: Voice, options: Controls, rules: Rules, sheet: Sheet, rng: np.random.Generator) -> None:
        self.voice, self.options, self.sheet, self.rng = voice, options, sheet, rng
        self.groups, self.rewards = sheet.groups(), Rewards(voice, options)
        self.steer = TASTE.fondness * voice.fondness + TASTE.rarity * voice.rarity - TASTE.unheard * voice.unheard
        self.steer[voice.rhymes.elastic] -= TASTE.elastic * bool(options.syllables)
        self.steer[~rules.allowed] = MASKED
        self.steer[COMMA] = -TASTE.pause
        index, pairs = voice.vocabulary.index, (phrase for phrase in rules.bans.phrases if len(phrase) == 2)
        banned = np.array([[index.get(key(word), UNKNOWN) for word in pair] for pair in pairs], np.int64).reshape(-1, 2)
        self.banned_pairs = stock.slot(banned[:, 1], banned[:, 0])

    def anchors(self, place: int) -> list[Passage]:
        """What the line must rhyme with, the nearest first."""
        others = sorted(self.groups[self.sheet.slots[place].group], key=lambda other: abs(other - place))
        return [ending for other in others[1:] if (ending := self.sheet.slots[other].ending)][:_MEMORY]

    def _opening(self, place: int) -> Array:
        rhymes, slot = self.voice.rhymes, self.sheet.slots[place]
        bias: Array = (
            rhymes.openers(2 if slot.free else len(self.groups[slot.group]))
            + TASTE.long_opening * self.rewards.depth * rhymes.trailing
        )
        bias += TASTE.opening_noise * self.options.temperature * (gumbel(self.rng, len(bias)) + 2)
        for near in self.sheet.near(place, 4):
            if near.ending and near.ending.last:
                bias[rhymes.same_sound(near.ending.last)] -= TASTE.used_sound
        return bias

    def _ending(self, place: int, anchors: list[Passage]) -> Array:
        """What the line may end on: a rhyme for every line of its group, or else a new sound."""
        bias = partners(self.voice, anchors, self.options.rhyme_depth) if anchors else self._opening(place)
        if anchors and self.sheet.slots[place].free:
            bias = np.maximum(bias, self._opening(place) - TASTE.new_rhyme)
        used = (slot.ending.tail(1) for slot in self.sheet.near(place, 32) if slot.ending)
        bias[[token for tail in used for _, token in tail]] -= TASTE.used_ending
        bias[COMMA] = MASKED
        return bias

    def _memory(self, said: Array) -> tuple[Array, Array]:
        """For each word and each pair: the verse moves on from what it has said."""
        voice, steer, pairs = self.voice, self.steer.copy(), np.zeros(stock.SLOTS, np.uint8)
        np.add.at(pairs, stock.slot(said[1:], said[:-1]), 1)
        pairs[self.banned_pairs] = _MOST_USES
        used, times = np.unique(said, return_counts=True)
        telling, excess = voice.telling[used], np.log((times + 1) / (1 + len(said) * voice.share[used]))
        steer[used] -= TASTE.used_word * telling * times + TASTE.overused * (1 - telling) * excess
        return steer, pairs

    def _wishes(self, place: int, said: Array, beside: list[str]) -> Array:
        """A line should take up the subject of those beside it, and the topic, but not be crammed with either."""
        voice, own = self.voice, self.sheet.slots[place].wishes
        subjects = [word for word in beside if meaning.weight(word) > TASTE.subject]
        wishes = [np.outer(TASTE.follow, voice.meanings.closeness(subjects) * voice.telling)]
        if topic := self.sheet.topic:
            topical = np.outer(TASTE.topic, topic.belonging)
            topical[:, said[topic.belonging[said] <= 1]] = topical[:, self.sheet.said(place, _REFRAIN)] = 0
            wishes.append(topical)
        return np.concatenate(wishes if own is None else [*wishes, own], dtype=np.float32)

    def brief(self, place: int, attempt: int, kinds: int) -> Brief:
        voice, sheet, depth = self.voice, self.sheet, self.options.rhyme_depth
        slot, anchors = sheet.slots[place], self.anchors(place)
        said = sheet.said(place, _MEMORY)
        steer, pairs = self._memory(said)

        beside = [word for near in sheet.near(place, 1) if (p := near.line or near.begin) for word in p.spoken]
        internal = np.float32(self.rewards.rhyme) * voice.rhymes.answers([word.typed for word in beside])
        internal[[word.token for word in beside]] = 0

        tails = [] if slot.free else [anchor.tail(depth or _HEARD) for anchor in anchors]
        echo = voice.rhymes.echo(max(tails, key=len, default=[]))
        kinds = max(kinds, TASTE.to_fit * bool(slot.phrases), TASTE.to_finish * bool(slot.begin))
        return Brief(
            slot.lengths,
            slot.begin,
            slot.phrases,
            slot.end,
            steer + internal,
            np.zeros_like(steer) if slot.end else self._ending(place, anchors) - internal,
            self._wishes(place, said, [word.typed for word in beside]),
            pairs,
            echo,
            depth=len(echo) if depth else 0,
            for_depth=0.0 if depth else self.rewards.depth,
            for_rhyme=self.rewards.rhyme,
            noise=TASTE.noise * (self.options.temperature + _WARMING * attempt),
            kinds=kinds,
            width=(TASTE.width if kinds == 1 else TASTE.narrow) + (len(echo) if depth else 0),
        )
