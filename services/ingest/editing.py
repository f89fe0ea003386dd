"""Changes to a catalogue that need no upload: aliases and deletions."""

import dataclasses
import difflib

from services.ingest.editions import Edition, publish
from services.ingest.names import same_name
from services.ingest.report import Report
from shared.catalogues import Catalogues, command
from shared.errors import ConflictError, NotFoundError
from shared.models import Models
from shared.progress import Progress, silent
from shared.store import Json, Store
from shared.text import words
from shared.uploads import remove_uploads


def _opened(store: Store, artist: str) -> Edition:
    return Edition.open(Catalogues(store), Catalogues(store).find(artist)["artist"])


def _saved(store: Store, old: Edition, new: Edition, progress: Progress, deleted: int = 0) -> Json:
    if not new.songs:
        raise ConflictError(f"That would leave no lyrics. {command('artists delete', new.artist)} deletes the artist.")
    if new != old:
        with store.draft() as draft:
            publish(Catalogues(store), draft, new.write(store, draft, progress))
    report = Report([])
    report.add(new, deleted=deleted)
    return report.body(Catalogues(store))


def alias(store: Store, artist: str, names: list[str], guest: bool = False, progress: Progress = silent) -> Json:
    """Counts the voices named as the artist's own, or as guests."""
    old = _opened(store, artist)

    def listed(before: list[str], wanted: bool) -> list[str]:
        if wanted:
            return before + [name for name in dict.fromkeys(names) if not any(same_name(name, b) for b in before)]
        return [name for name in before if not any(same_name(name, other) for other in names)]

    new = dataclasses.replace(old, aliases=listed(old.aliases, not guest), guests=listed(old.guests, guest))
    result = _saved(store, old, new, progress)
    if new.songs == old.songs:
        result["notices"].append("No verse changed hands. A name must be as the lyrics' headers give it.")
    return result


def _named_song(edition: Edition, name: str) -> int:
    """Its place among the sources."""
    songs = {place: compiled.song for place, compiled in enumerate(edition.compiled) if compiled.song.verses}
    found = [place for place, song in songs.items() if name in (song.id, song.title)]
    found = found or [place for place, song in songs.items() if words(song.title) == words(name) != []]
    if len(found) > 1:
        ids = ", ".join(songs[place].id for place in found)
        raise ConflictError(f"{len(found)} songs have the title {name!r}. Name each to delete by its id: {ids}.")
    if not found:
        close = difflib.get_close_matches(name, [song.title for song in songs.values()], n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise NotFoundError(f"There is no song {name!r}.{hint} {command('songs', edition.artist)} lists them.")
    return found[0]


def delete_songs(store: Store, artist: str, names: list[str], progress: Progress = silent) -> Json:
    """A second copy of a song, which was hidden as a repeat, goes with it."""
    old = _opened(store, artist)
    places = {_named_song(old, name) for name in names}
    rest = [compiled for place, compiled in enumerate(old.compiled) if place not in places]
    without = dataclasses.replace(old, sources=[compiled.source for compiled in rest])
    kept = [
        was.source for was, now in zip(rest, without.compiled, strict=True) if was.song.verses or not now.song.verses
    ]
    return _saved(store, old, dataclasses.replace(old, sources=kept), progress, len(places))


def delete_artist(store: Store, artist: str) -> bool:
    """Whether a base must now be replaced. The artist goes last, so an interrupted deletion can be asked for again."""
    models = Models(store)
    for base in (bases := models.learned_from(artist)):
        models.retire(base)
    remove_uploads(store, artist)
    Catalogues(store).remove(artist)
    return bool(bases)
