"""An upload becomes a new version of each catalogue that it changes."""

import contextlib
import dataclasses
import io
from pathlib import Path

from services.ingest import sources
from services.ingest.attribution import Found, by_artist, find_songs
from services.ingest.editions import ChangedError, Edition, publish
from services.ingest.merging import merge
from services.ingest.raw import Dropped
from services.ingest.report import Report
from shared.catalogues import Catalogues, Song, artist_key
from shared.errors import LimitError, NotFoundError, SixteenError
from shared.progress import Progress, part, silent
from shared.store import Json, Store
from shared.uploads import note_artists, remove_upload, save_upload, upload_files

_READING = 0.3  # its share of the time


def _extended(old: Edition, exported: list[Song], found: list[Found], report: Report) -> Edition | None:
    """None where nothing changes. `exported` are the songs of `old`, as they were saved."""
    merged = merge(old.sources, exported, [song.source for song in found])
    stated = (sources.name(alias) for song in found for alias in song.aliases if alias not in old.guests)
    changed = merged.added + merged.corrected
    aliases = list(dict.fromkeys([*old.aliases, *stated])) if changed else old.aliases
    new = dataclasses.replace(old, sources=merged.sources, aliases=aliases)
    report.add(new, merged.added, merged.corrected, unchanged=len(found) - len(changed))
    # A song that is all a guest's is kept, to be reclaimed. One that only repeats others changes nothing.
    worth_keeping = changed and (new.songs != exported or any(song.guests for song in new.compiled))
    return new if worth_keeping and new.songs else None


def _apply(store: Store, upload: str, found: list[Found], named: str, report: Report, progress: Progress) -> None:
    """Prepares every catalogue before it changes any."""
    catalogues, ready, done = Catalogues(store), [], 0
    with contextlib.ExitStack() as drafts:
        for name, songs in by_artist(found, named, report.dropped):
            share = part(progress, done / len(found), (done := done + len(songs)) / len(found), f"{name}: ")
            old = Edition.open(catalogues, name)
            exported = catalogues.songs(name, old.version) if old.version else []
            if edition := _extended(old, exported, songs, report):
                draft = drafts.enter_context(store.draft())
                ready.append((draft, edition.write(store, draft, share) | {"upload": upload}))
        for draft, manifest in ready:
            publish(catalogues, draft, manifest)


def ingest(store: Store, upload: str, artist: str | None = None, progress: Progress = silent) -> Json:
    """Reports what it kept and dropped."""
    named = sources.name(artist)
    try:
        items = list(find_songs(upload_files(store, upload), named, part(progress, 0, _READING)))
    except LimitError:
        remove_upload(store, upload)  # nobody knows whose lyrics it holds, so no deletion would find it
        raise
    found = [item for item in items if isinstance(item, Found)]
    note_artists(store, upload, filter(None, {named, *(name for song in found for name in (song.stated, song.folder))}))
    while True:  # again, if another worker publishes first
        report = Report([item for item in items if isinstance(item, Dropped)])
        with contextlib.suppress(ChangedError):
            _apply(store, upload, found, named, report, part(progress, _READING, 1))
            break

    if not (body := report.body(Catalogues(store)))["artists"]:
        remove_upload(store, upload)  # it went into no catalogue, so a deletion might never find it
        dropped = report.dropped
        causes = [f"{item.source}: {item.reason}." for item in dropped[:3]] or ["It holds no songs."]
        more = f" And {len(dropped) - 3:,} more." if len(dropped) > 3 else ""
        raise SixteenError(f"Nothing was ingested. {' '.join(causes)}{more}")
    return body


def _files_in(folder: Path) -> list[tuple[str, Path]]:
    paths = sorted(path for path in folder.rglob("*.*") if path.suffix in (".txt", ".jsonl", ".gz"))
    return [(path.relative_to(folder.parent).as_posix(), path) for path in paths]


def ingest_folder(store: Store, folder: Path) -> list[Song]:
    """For scripts that work without the gateway. Returns every song in the store."""
    ingest(store, save_upload(store, ((name, io.BytesIO(path.read_bytes())) for name, path in _files_in(folder))))
    return Catalogues(store).all_songs()


def read_folder(folder: Path) -> list[Song]:
    """What `ingest_folder` gives in an empty store, for scripts that need no catalogue and no pairs."""
    found = [item for item in find_songs(_files_in(folder), "") if isinstance(item, Found)]
    songs = []
    for artist, own in sorted(by_artist(found, "", []), key=lambda group: artist_key(group[0])):
        if edition := _extended(Edition.empty(artist), [], own, Report([])):
            songs += edition.songs
    if not songs:
        raise NotFoundError(f"{folder} holds no lyrics. Give a folder of .txt, .jsonl or .jsonl.gz files.")
    return songs
