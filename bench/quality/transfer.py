"""What a writer gains from the shipped base: perplexity on unseen verses, beside training from nothing."""

import math

import torch

from bench.quality.cast import Member
from services.trainer.bases import base_recipe, load_base, untrained
from services.trainer.corpus import Corpus, hold_out
from services.trainer.export import load_adapter
from services.trainer.fitting import Fitter, validation_loss
from shared.models import WEIGHTS, Models
from shared.progress import silent
from shared.store import read_manifest


def perplexities(writer: Member) -> tuple[float, float]:
    """Adapted, and from nothing. Both have the adapted model's vocabulary."""
    models, manifest, vocabulary = Models(writer.store), writer.voice.manifest, writer.voice.vocabulary
    unseen = Corpus.of(writer.unseen, vocabulary, {}).for_validation(10_000)

    folder = models.base_folder(manifest["base"])
    base = load_base(folder, read_manifest(folder)).network
    adapter = load_adapter(base, models.folder(writer.name, manifest["version"]) / WEIGHTS)

    network = untrained(writer.seen, vocabulary).network
    training, validation = (Corpus.of(side, vocabulary, {}) for side in hold_out(writer.seen))
    recipe = base_recipe(len(training), torch.device("cpu"))
    Fitter(network, network, network.weights, recipe).fit(training, validation, 60, silent)
    adapted, alone = (
        validation_loss(base, adapter.weights(base), unseen),
        validation_loss(network, network.weights(), unseen),
    )
    return math.exp(adapted), math.exp(alone)
