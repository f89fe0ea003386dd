"""Catalogues and default models of exactly the songs that an experiment chooses."""

from services.generator.voice import Voice, Voices
from services.ingest.pair_selection import select
from services.trainer.training import Trainer
from shared.catalogues import Catalogues, Song, save_songs, tally
from shared.models import Models
from shared.pairs import save_pairs
from shared.phonetics.pronouncer import Pronouncer
from shared.progress import Progress, part
from shared.settings import settings
from shared.store import Json, Store

UNHURRIED = 500_000  # minutes, so that the clock ends nothing and a result depends on its seed alone


def catalogue(store: Store, artist: str, songs: list[Song], progress: Progress) -> Json:
    """The songs are clean already, and a second ingest might cut them otherwise."""
    catalogues = Catalogues(store)
    if not catalogues.latest(artist):
        with store.draft() as draft:
            save_songs(songs, draft)
            save_pairs(select([verse for song in songs for verse in song.verses], Pronouncer(), progress), draft)
            catalogues.publish(draft, {"artist": artist, "version": 1, **tally(songs)})
    return catalogues.find(artist)


def default_voice(store: Store, songs: list[Song], progress: Progress) -> Voice:
    """What `sixteen train` gives their artist: the shipped base, adapted."""
    artist, models = songs[0].artist, Models(store)
    catalogue(store, artist, songs, part(progress, 0, 0.05))
    Trainer(store, settings().device).train_artist(artist, UNHURRIED, part(progress, 0.05, 1), engine="fused")
    models.promote(artist, models.versions(artist)[-1]["version"])
    return Voices(store).promoted(artist)
