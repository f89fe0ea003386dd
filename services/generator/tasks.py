"""The generator's tasks."""

from services.generator.voice import Voices
from services.generator.writing import write_verses
from shared.options import WriteOptions
from shared.phonetics.dictionary import dictionary
from shared.progress import Progress
from shared.store import Json, Store
from shared.worker import Next, Worker
from shared.writing_messages import SCORE, WRITE

worker = Worker("generator", warm_up=dictionary)
app = worker.app
voices = Voices(Store())


@worker.handles(WRITE)
def write(message: Json, progress: Progress) -> Next:
    voice = voices.promoted(message.pop("artist"))
    max_copy = message.pop("max_copy")
    options = WriteOptions(**message, max_copy=None if max_copy == "off" else max_copy)
    source = {"artist": voice.manifest["artist"], "catalogue": voice.manifest["catalogue"], "engine": options.engine}
    return Next(SCORE, source | {"verses": write_verses(voice, options, progress)})
