"""The trainer's tasks."""

from typing import TYPE_CHECKING

from shared.catalogues import Catalogues, too_little
from shared.logs import current_job
from shared.messages import AUDITION, PROMOTE, REPLACE, RETRAIN, TRAIN
from shared.progress import Progress
from shared.settings import settings
from shared.store import Json, Store
from shared.worker import Next, Worker

if TYPE_CHECKING:
    from services.trainer.training import Trainer

worker = Worker("trainer")
app = worker.app


def _trainer(weight_noise: float | None = None) -> "Trainer":
    # Imported late: torch costs seconds, for which a worker that had not started would be missed.
    from services.trainer.training import Trainer

    return Trainer(Store(), settings().device, current_job(), weight_noise)


def _to_gate(result: Json, progress: Progress) -> Next:
    from services.trainer.examination import examine

    trials = []
    for model in result["models"]:
        progress(1, f"{model['artist']}: measuring for the gate")
        trials.append(examine(Store(), model))
    return Next(AUDITION if any("rival" in trial for trial in trials) else PROMOTE, result | {"trials": trials})


@worker.handles(TRAIN)
def train(message: Json, progress: Progress) -> Next:
    trainer = _trainer(message["weight_noise"])
    how = message["minutes"], progress, message["engine"]
    if message["base"]:
        return _to_gate(trainer.train_base(*how), progress)
    if message["artist"]:
        return _to_gate(trainer.train_artist(message["artist"], *how), progress)
    return _to_gate(trainer.train_changed(*how), progress)


@worker.handles(RETRAIN)
def retrain(message: Json, progress: Progress) -> Json | Next:
    """On the schedule, where having nothing to train is no failure."""
    if all(map(too_little, Catalogues(Store()).all())):
        return {"base": None, "models": [], "notices": []}
    return train(TRAIN.message.load({}), progress)


@worker.handles(REPLACE)
def replace(message: Json, progress: Progress) -> Next:
    return _to_gate(_trainer().replace_retired(message["minutes"], progress) | {"deleted": message["artist"]}, progress)
