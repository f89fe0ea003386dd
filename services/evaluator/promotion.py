"""Puts new models through the gate, and lets those that pass serve."""

import logging

from services.evaluator.gate import judge
from services.evaluator.scoring import Reference
from shared.catalogues import Catalogues, command
from shared.phonetics import own
from shared.progress import Progress, silent
from shared.promotions import Promotions
from shared.store import Json, Store

log = logging.getLogger(__name__)


def _verdict(promotions: Promotions, trial: Json) -> Json:
    artist, version, store = trial["artist"], trial["model"], promotions.store
    if verdict := promotions.verdict(artist, version):
        return verdict
    model = promotions.models.manifest(artist, version)
    if damage := promotions.damage(artist, version):  # since the trainer looked, perhaps
        trial = trial | {"faults": [damage]}
    reference = Reference(Catalogues(store).songs(artist, model["catalogue"]), model["catalogue"])
    verdict = promotions.record(artist, judge(trial, model["habits"]["density"], reference, own.pronouncer(store)))
    log.info("Judged", extra={name: verdict[name] for name in ("artist", "model", "passed", "reasons")})
    return verdict


def notice(verdict: Json) -> str:
    """For a model that was held back."""
    override = command(f"models promote {verdict['model']}", verdict["artist"])
    return (
        f"Model {verdict['model']} of {verdict['artist']!r} was held back. {' '.join(verdict['reasons'])} "
        f"Train it for longer, or let it serve with {override}."
    )


def promote(store: Store, trials: list[Json], progress: Progress = silent) -> list[Json]:
    """Safe to run twice: a verdict stands, and a model that was rolled back is not brought back."""
    promotions, verdicts = Promotions(store), []
    models = promotions.models
    for trial in trials:
        artist, version = trial["artist"], trial["model"]
        progress(1, f"{artist}: at the gate")
        if version not in models.numbers(artist):  # deleted meanwhile
            continue
        verdicts.append(_verdict(promotions, trial))
        if version > (models.promoted(artist) or 0) and promotions.is_candidate(models.manifest(artist, version)):
            models.promote(artist, version, "gate")
    models.purge()
    promotions.prune()
    return verdicts
