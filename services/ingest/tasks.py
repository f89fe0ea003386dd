"""The ingest service's tasks."""

from services.ingest import pipeline
from shared.messages import INGEST
from shared.progress import Progress
from shared.store import Json, Store
from shared.worker import Worker

worker = Worker("ingest")
app = worker.app


@worker.handles(INGEST)
def ingest(message: Json, progress: Progress) -> Json:
    return pipeline.ingest(Store(), message["upload"], message["artist"], progress)
