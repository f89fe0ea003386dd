"""The gate's evidence on loss: two models, the same lines, and only the words that both know."""

import dataclasses
import functools
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from services.trainer.bases import Base, load_base
from services.trainer.corpus import encode, hold_out
from services.trainer.export import load_adapter, no_adapter
from services.trainer.network import Batch
from shared import runs
from shared.arrays import Array
from shared.catalogues import Catalogues, Song
from shared.models import RUNS, UNSEEN, WEIGHTS, Models
from shared.promotions import Promotions
from shared.store import Json, Store, read_manifest
from shared.text import Verse, verse_words
from shared.vocabulary import LINE, NO_BUDGET, UNKNOWN, Vocabulary

_STANZA, _MAX_STANZAS, _MAX_TOKENS = 8, 64, 256
_STEPS = 16  # scored at once, which bounds the memory
_WORST = 50.0  # nats, for a word whose loss is not a number
_UNREADABLE = (SafetensorError, KeyError, ValueError)

Losses = tuple[Array, Array]  # [steps, stanzas]: each token, and its loss


def _stanzas(songs: list[Song]) -> list[Verse]:
    verses = (verse for song in songs for verse in song.verses)
    return [verse[start : start + _STANZA] for verse in verses for start in range(0, len(verse), _STANZA)]


def _spread(stanzas: list[Verse]) -> list[Verse]:
    return stanzas[:: len(stanzas) // _MAX_STANZAS + 1]


@functools.lru_cache(2)
def _base(folder: Path, created: str) -> Base:
    return load_base(folder, read_manifest(folder))


@dataclasses.dataclass(frozen=True)
class _Subject:
    """A model as it is saved, as it was before its validation songs, or its base alone."""

    store: Store
    model: Json
    file: str | None

    @functools.cached_property
    def songs(self) -> list[Song]:
        return Catalogues(self.store).songs(self.model["artist"], self.model["catalogue"])

    @functools.cached_property
    def _lines(self) -> set[str]:
        learned = hold_out(self.songs)[0] if self.file == UNSEEN else self.songs
        return {line for song in learned for verse in song.verses for line in verse}

    @functools.cached_property
    def _runs(self) -> runs.Fingerprints:
        return np.asarray(np.load(Models(self.store).base_folder(self.model["base"]) / RUNS))

    def twin(self) -> "_Subject":
        """Before it took in its validation songs."""
        return dataclasses.replace(self, file=UNSEEN)

    def was_adapted_to(self, stanza: Verse) -> bool:
        return 4 * sum(line in self._lines for line in stanza) > len(stanza)

    def base_has_seen(self, stanza: Verse) -> bool:
        found = runs.found(self._runs, runs.fingerprints(verse_words(stanza), runs.LENGTH))
        return bool(4 * found.sum() > len(found))

    @torch.no_grad()
    def losses(self, stanzas: list[Verse]) -> Losses:
        models = Models(self.store)
        base = _base(folder := models.base_folder(self.model["base"]), read_manifest(folder)["created"])
        adapter, vocabulary = no_adapter(base.network), base.vocabulary
        if self.file:
            folder = models.folder(self.model["artist"], self.model["version"])
            adapter, vocabulary = load_adapter(base.network, folder / self.file), Vocabulary.load(folder)
        rows = [torch.tensor(encode(stanza, vocabulary)[:_MAX_TOKENS]) for stanza in stanzas]
        text, weights = pad_sequence(rows, padding_value=UNKNOWN), adapter.weights(base.network)
        batch = Batch(text[:-1], torch.full_like(text[1:], NO_BUDGET), torch.zeros_like(text[1:]), text[1:])
        features, _ = base.network(weights, batch, base.network.blank_state(len(rows)))
        scores = (functional.linear(some, weights.embedding, weights.bias) for some in features.split(_STEPS))
        losses = [
            -some.log_softmax(2).gather(2, targets[..., None])[..., 0]
            for some, targets in zip(scores, batch.targets.split(_STEPS), strict=True)
        ]
        return batch.targets.numpy(), torch.cat(losses).nan_to_num(_WORST, _WORST).numpy()


def _by_line(new: Losses, old: Losses) -> list[list[float]]:
    """Each line's number of words, and its mean loss under each model.

    Leaving out what either does not know is the same as giving both one vocabulary: any other word is <unknown>.
    """
    (tokens, new_loss), (old_tokens, old_loss) = ((part.T.ravel() for part in side) for side in (new, old))
    common = (tokens != UNKNOWN) & (old_tokens != UNKNOWN)
    line = (np.cumsum(tokens == LINE) - (tokens == LINE))[common]
    sums = np.stack([np.bincount(line, values) for values in (None, new_loss[common], old_loss[common])], 1)
    return [[size, round(a / size, 4), round(b / size, 4)] for size, a, b in sums.tolist() if size]


def _against(new: _Subject, old: _Subject, held: list[Verse]) -> Json:
    """On verses that neither has seen, if there are any, and else on verses that both have."""
    pair = new.twin(), old.twin()
    one_base = new.model["base"] == old.model["base"]  # then whatever that has seen helps both alike
    unseen = [
        stanza
        for stanza in held
        if not any(side.was_adapted_to(stanza) or (not one_base and side.base_has_seen(stanza)) for side in pair)
    ]
    if unseen:
        return {"unseen_loss": _by_line(*(side.losses(_spread(unseen)) for side in pair))}
    seen = list(filter(old.was_adapted_to, held)) or list(filter(old.was_adapted_to, _stanzas(new.songs)))
    return {"seen_loss": _by_line(new.losses(_spread(seen)), old.losses(_spread(seen)))} if seen else {}


def _waiver(new: _Subject, serving: int | None) -> str | None:
    """Why the model that serves sets no bar, if it does not."""
    promotions, artist = Promotions(new.store), new.model["artist"]
    if not serving:
        return "It is the artist's first model."
    if promotions.damage(artist, serving):
        return f"Model {serving} is damaged."
    old = _Subject(new.store, promotions.models.manifest(artist, serving), WEIGHTS)
    deleted = Counter(song.title for song in old.songs) - Counter(song.title for song in new.songs)
    if deleted or promotions.models.is_retired(old.model["base"]):
        return f"Model {serving} learned from lyrics that have been deleted."
    return None


def _alone(new: _Subject, stanzas: list[Verse]) -> Json:
    """Beside its base, and beside itself before the last steps."""
    saved = new.losses(stanzas)
    others = {"base_loss": None, "saved_loss": UNSEEN}
    return {name: _by_line(saved, dataclasses.replace(new, file=file).losses(stanzas)) for name, file in others.items()}


def examine(store: Store, model: Json) -> Json:
    """A trial of a model, from its files as they were published."""
    models, artist, new = Models(store), model["artist"], _Subject(store, model, WEIGHTS)
    trial: Json = {"artist": artist, "model": model["version"]}
    if damage := Promotions(store).damage(artist, model["version"]):
        return trial | {"faults": [damage]}
    held, serving = _stanzas(hold_out(new.songs)[1]), models.promoted(artist)
    try:
        trial["losses"] = _alone(new, _spread(held))
    except _UNREADABLE:
        return trial | {"faults": ["Its weights cannot be read."]}
    if (waiver := _waiver(new, serving)) or not serving:
        return trial | {"waiver": waiver}
    try:
        trial["losses"] |= _against(new, _Subject(store, models.manifest(artist, serving), WEIGHTS), held)
    except _UNREADABLE:  # an operator may have overridden the gate
        return trial | {"waiver": f"Model {serving} cannot be read."}
    return trial | {"rival": serving}
