"""An upload becomes a new version of each catalogue that it changes."""

import contextlib
import dataclasses
import io
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from services.ingest import readers, sources
from services.ingest.archives import Unpacker
from services.ingest.editions import ChangedError, Edition, publish
from services.ingest.merging import merge
from services.ingest.names import people, same_name
from services.ingest.raw import Dropped, RawSong
from services.ingest.report import Report
from shared.catalogues import Catalogues, Song, artist_key
from shared.errors import LimitError, SixteenError
from shared.progress import Progress, part, silent
from shared.settings import settings
from shared.store import Json, Store
from shared.uploads import note_artists, remove_upload, save_upload, upload_files

_READING = 0.3  # its share of the time


@dataclasses.dataclass(frozen=True)
class _Found:
    stated: str  # the artist that the file names
    folder: str  # the artist that its place suggests
    aliases: tuple[str, ...]
    source: sources.Source


def _song(raw: RawSong, place: PurePosixPath, named: str) -> _Found | Dropped:
    folder = sources.name(place.parent.name)
    try:
        stated, source = sources.clean(
            raw, place.stem if readers.suffix_of(place.name) else place.name, named or folder
        )
    except SixteenError as error:
        return Dropped(raw.source, str(error))
    return _Found(stated, folder, raw.aliases, source)


def _read(store: Store, upload: str, named: str, progress: Progress) -> Iterator[_Found | Dropped]:
    files = upload_files(store, upload)
    unpacker = Unpacker(settings().max_upload_bytes)
    for index, (upload_name, path) in enumerate(files):
        unpacker.share = 0
        with path.open("rb") as stream:
            for file in unpacker.files(upload_name, stream):
                if isinstance(file, Dropped):
                    yield file
                    continue
                place = PurePosixPath(file[0])
                for raw in readers.read(*file):
                    progress((index + unpacker.share) / len(files), f"reading {place.name}")
                    yield raw if isinstance(raw, Dropped) else _song(raw, place, named)


def _credits(song: _Found, artist: str) -> bool:
    return any(same_name(name, artist) for name in (song.stated, *people(song.stated), *(song.source.featured or ())))


def _by_artist(found: list[_Found], named: str, dropped: list[Dropped]) -> list[tuple[str, list[_Found]]]:
    """A name given with the upload renames one artist's songs, but picks from several: artists never mix."""
    several = len({artist_key(song.stated) for song in found if song.stated}) > 1
    groups: dict[str, tuple[str, list[_Found]]] = {}
    for song in found:
        if named and several and song.stated and not _credits(song, named):
            reason = f"it is by {song.stated}; leave out --artist to keep every artist"
            dropped.append(Dropped(song.source.file, reason))
        elif artist := named or (song.folder if _credits(song, song.folder) else song.stated or song.folder):
            if named and song.stated and not _credits(song, named):
                song = dataclasses.replace(song, aliases=(*song.aliases, song.stated))
            elif song.stated and not song.source.lead and not same_name(song.stated, artist):
                song = dataclasses.replace(song, source=dataclasses.replace(song.source, lead=song.stated))
            groups.setdefault(artist_key(artist), (artist, []))[1].append(song)
        else:
            dropped.append(Dropped(song.source.file, "it names no artist; give one with --artist"))
    return list(groups.values())


def _extended(catalogues: Catalogues, artist: str, found: list[_Found], report: Report) -> Edition | None:
    """None where nothing changes."""
    old = Edition.open(catalogues, artist)
    exported = catalogues.songs(artist, old.version) if old.version else []
    merged = merge(old.sources, exported, [song.source for song in found])
    stated = (sources.name(alias) for song in found for alias in song.aliases if alias not in old.guests)
    changed = merged.added + merged.corrected
    aliases = list(dict.fromkeys([*old.aliases, *stated])) if changed else old.aliases
    new = dataclasses.replace(old, sources=merged.sources, aliases=aliases)
    report.add(new, merged.added, merged.corrected, unchanged=len(found) - len(changed))
    # A song that is all a guest's is kept, to be reclaimed. One that only repeats others changes nothing.
    worth_keeping = changed and (new.songs != exported or any(song.guests for song in new.compiled))
    return new if worth_keeping and new.songs else None


def _apply(store: Store, upload: str, found: list[_Found], named: str, report: Report, progress: Progress) -> None:
    """Prepares every catalogue before it changes any."""
    catalogues, ready, done = Catalogues(store), [], 0
    with contextlib.ExitStack() as drafts:
        for name, songs in _by_artist(found, named, report.dropped):
            share = part(progress, done / len(found), (done := done + len(songs)) / len(found), f"{name}: ")
            if edition := _extended(catalogues, name, songs, report):
                draft = drafts.enter_context(store.draft())
                ready.append((draft, edition.write(store, draft, share) | {"upload": upload}))
        for draft, manifest in ready:
            publish(catalogues, draft, manifest)


def ingest(store: Store, upload: str, artist: str | None = None, progress: Progress = silent) -> Json:
    """Reports what it kept and dropped."""
    named = sources.name(artist)
    try:
        items = list(_read(store, upload, named, part(progress, 0, _READING)))
    except LimitError:
        remove_upload(store, upload)  # nobody knows whose lyrics it holds, so no deletion would find it
        raise
    found = [item for item in items if isinstance(item, _Found)]
    note_artists(store, upload, filter(None, {named, *(name for song in found for name in (song.stated, song.folder))}))
    while True:  # again, if another worker publishes first
        report = Report([item for item in items if isinstance(item, Dropped)])
        with contextlib.suppress(ChangedError):
            _apply(store, upload, found, named, report, part(progress, _READING, 1))
            break

    if not (body := report.body(Catalogues(store)))["artists"]:
        dropped = report.dropped
        causes = [f"{item.source}: {item.reason}." for item in dropped[:3]] or ["It holds no songs."]
        more = f" And {len(dropped) - 3:,} more." if len(dropped) > 3 else ""
        raise SixteenError(f"Nothing was ingested. {' '.join(causes)}{more}")
    return body


def ingest_folder(store: Store, folder: Path) -> list[Song]:
    """For scripts that work without the gateway. Returns every song in the store."""
    files = sorted(path for path in folder.rglob("*.*") if path.suffix in (".txt", ".jsonl", ".gz"))
    streams = ((path.relative_to(folder.parent).as_posix(), io.BytesIO(path.read_bytes())) for path in files)
    ingest(store, save_upload(store, streams))
    return Catalogues(store).all_songs()
