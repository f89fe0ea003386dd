import io
import os
import re
import shutil
import sys
import uuid
from pathlib import Path

import kombu.pools
import pytest
import servers
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from services.ingest import sources
from services.ingest.pipeline import ingest, ingest_folder
from services.ingest.raw import RawSong
from services.trainer.training import Trainer
from shared import broker, queues
from shared.catalogues import Catalogues
from shared.models import Models
from shared.phonetics.pronouncer import Pronouncer
from shared.settings import settings
from shared.store import Store, write_manifest
from shared.text import words
from shared.uploads import save_upload

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # scripts/install_tools.py's

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """For xdist: tests that share a server or a file stay in one process and in order, and the slowest start first."""
    items.sort(key=lambda item: item.path.parent.name != "stack")
    for item in items:
        group = "s3" if item.path.stem in ("test_store", "test_hosts") else f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group("stack" if "stack" in item.fixturenames else group))


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Thirty songs of each style of the sample catalogue."""
    folder = tmp_path_factory.mktemp("sample")
    for style in (Path(__file__).parents[1] / "sixteen" / "sample").glob("[a-z]*/"):
        (folder / style.name).mkdir()
        for song in sorted(style.glob("*.txt"))[:30]:
            shutil.copy(song, folder / style.name)
    return folder


@pytest.fixture(scope="session")
def clean():
    """The verses of some lyrics, guests and repeats included."""
    return lambda lyrics: [section.lines for section in sources.clean(RawSong("", "", "", lyrics))[1].sections]


@pytest.fixture
def send(store):
    """Ingests files, given as text or bytes by name, and returns the report."""

    def ingest_files(files, artist=None, into=store):
        streams = [(name, io.BytesIO(data.encode() if isinstance(data, str) else data)) for name, data in files.items()]
        return ingest(into, save_upload(into, streams), artist)

    return ingest_files


@pytest.fixture
def songs_of(store):
    catalogues = Catalogues(store)
    return lambda artist: catalogues.songs(artist, catalogues.find(artist)["version"])


@pytest.fixture(scope="session")
def share_vowels():
    """Whether two lines end on different words with the same vowels from the last stress on, without the scorer."""
    pronouncer = Pronouncer()

    def tails(word):
        sounds = [" ".join(re.findall(r"\w\w\d", sound)).replace("IH0", "AH0") for sound in pronouncer.sounds(word)]
        return {re.sub(r"\d", "", re.search(r"(\w\w[12])?( ?\w\w0)*$", sound)[0]) for sound in sounds}

    return lambda a, b: words(a)[-1] != words(b)[-1] and bool(tails(words(a)[-1]) & tails(words(b)[-1]))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def configure(monkeypatch):
    """Changes settings for one test."""

    def change(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"SIXTEEN_{name.upper()}", str(value))
        settings.cache_clear()

    yield change
    settings.cache_clear()


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    with servers.valkey(tmp_path_factory.mktemp("valkey")) as url:
        yield url


@pytest.fixture(scope="session")
def _seaweed(tmp_path_factory):
    with servers.seaweed(tmp_path_factory.mktemp("s3")) as settings:
        yield settings


@pytest.fixture
def s3(_seaweed):
    """The settings of an empty store on a real S3 server."""
    return _seaweed | {"store": f"{_seaweed['store']}/{uuid.uuid4().hex}"}


@pytest.fixture
def jobs(redis_url, configure, tmp_path):
    """The jobs of a real, empty broker that no worker listens to."""
    caches = (broker.client, broker.jobs, queues.celery)
    configure(redis_url=redis_url, home=tmp_path)
    for cache in caches:
        cache.cache_clear()
    broker.client().flushall()
    yield broker.jobs()
    kombu.pools.reset()
    queues.celery().close()
    broker.client().close()
    for cache in caches:
        cache.cache_clear()


@pytest.fixture(scope="session")
def trained(tmp_path_factory, sample):
    """A store in which the artist `trap` has a promoted model, adapted from the shipped base. Do not change it."""
    store = Store(tmp_path_factory.mktemp("trained"))
    ingest_folder(store, sample / "trap")
    Trainer(store, "cpu").train_artist("trap", minutes=0.08)
    Models(store).promote("trap", 1)
    return store


@pytest.fixture
def trained_copy(trained, tmp_path):
    """Its base has no checksums, so a test may put other files there."""
    store = Store(shutil.copytree(trained.root, tmp_path / "copy"))
    write_manifest(store.folder("bases/1"), store.manifest("bases/1") | {"sha256": {}})
    return store
