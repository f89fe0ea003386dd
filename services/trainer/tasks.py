"""The trainer's tasks."""

from shared.messages import PROMOTE, TRAIN
from shared.progress import Progress
from shared.settings import settings
from shared.store import Json, Store
from shared.worker import Next, Worker

worker = Worker("trainer")
app = worker.app


@worker.handles(TRAIN)
def train(message: Json, progress: Progress) -> Next:
    # Imported late: torch costs seconds and 300 MB, which a stack that only writes is spared.
    from services.trainer.training import Trainer

    trainer = Trainer(Store(), settings().device)
    if message["base"]:
        return Next(PROMOTE, trainer.train_base(message["minutes"], progress))
    if message["artist"]:
        return Next(PROMOTE, trainer.train_artist(message["artist"], message["minutes"], progress))
    return Next(PROMOTE, trainer.train_changed(message["minutes"], progress))
