"""The ingest service's tasks."""

from services.ingest import editing, pipeline
from shared.messages import ALIAS, DELETE_ARTIST, DELETE_SONGS, INGEST, REPLACE
from shared.progress import Progress
from shared.store import Json, Store
from shared.worker import Next, Worker

worker = Worker("ingest")
app = worker.app


@worker.handles(INGEST)
def ingest(message: Json, progress: Progress) -> Json:
    return pipeline.ingest(Store(), message["upload"], message["artist"], progress)


@worker.handles(ALIAS)
def alias(message: Json, progress: Progress) -> Json:
    return editing.alias(Store(), message["artist"], message["names"], message["guest"], progress)


@worker.handles(DELETE_SONGS)
def delete_songs(message: Json, progress: Progress) -> Json:
    return editing.delete_songs(Store(), message["artist"], message["song"], progress)


@worker.handles(DELETE_ARTIST)
def delete_artist(message: Json, progress: Progress) -> Json | Next:
    if editing.delete_artist(Store(), message["artist"]):
        return Next(REPLACE, message)
    return {"deleted": message["artist"], "base": None, "models": [], "notices": []}
