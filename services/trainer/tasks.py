"""The trainer's tasks."""

from typing import TYPE_CHECKING

from shared.messages import PROMOTE, REPLACE, TRAIN
from shared.progress import Progress
from shared.settings import settings
from shared.store import Json, Store
from shared.worker import Next, Worker

if TYPE_CHECKING:
    from services.trainer.training import Trainer

worker = Worker("trainer")
app = worker.app


def _trainer() -> "Trainer":
    # Imported late: torch costs seconds and 300 MB, which a stack that only writes is spared.
    from services.trainer.training import Trainer

    return Trainer(Store(), settings().device)


@worker.handles(TRAIN)
def train(message: Json, progress: Progress) -> Next:
    how = message["minutes"], progress, message["engine"]
    if message["base"]:
        return Next(PROMOTE, _trainer().train_base(*how))
    if message["artist"]:
        return Next(PROMOTE, _trainer().train_artist(message["artist"], *how))
    return Next(PROMOTE, _trainer().train_changed(*how))


@worker.handles(REPLACE)
def replace(message: Json, progress: Progress) -> Next:
    return Next(PROMOTE, _trainer().replace_retired(message["minutes"], progress) | {"deleted": message["artist"]})
