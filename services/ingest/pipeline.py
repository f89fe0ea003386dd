"""An upload becomes a new version of each catalogue that it changes."""

import dataclasses
import io
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from services.ingest import readers
from services.ingest.archives import Unpacker
from services.ingest.cleaning import clean, plain
from services.ingest.merging import merge
from services.ingest.raw import Dropped, RawSong
from shared.catalogues import MAX_NAME, Catalogues, Song, artist_key
from shared.errors import SixteenError
from shared.progress import Progress, part, silent
from shared.settings import settings
from shared.store import Json, Store
from shared.text import Verse
from shared.uploads import save_upload, upload_files

_MAX_LISTED = 1000  # dropped items in one report


@dataclasses.dataclass(frozen=True)
class _Found:
    source: str
    stated: str  # the artist that the file names
    folder: str  # the artist that its place suggests
    title: str
    verses: list[Verse]


def _name(text: str | None) -> str:
    return " ".join(plain(text or "").split())[:MAX_NAME]


def _verses(raw: RawSong) -> list[Verse]:
    """Raises with the reason where a song cannot serve."""
    limits = settings()
    lines = [line for line in raw.lyrics.splitlines() if line.strip()]
    if len(lines) > limits.max_song_lines:
        raise SixteenError(
            f"it has {len(lines):,} lines and a song may have {limits.max_song_lines:,} (SIXTEEN_MAX_SONG_LINES); "
            "split it into songs"
        )
    if any(len(line) > limits.max_line_chars for line in lines):
        raise SixteenError(
            f"it has a line of more than {limits.max_line_chars:,} characters (SIXTEEN_MAX_LINE_CHARS); "
            "put each bar on a line of its own"
        )
    if not (verses := clean(raw.lyrics)):
        raise SixteenError("it holds no lyrics")
    return verses


def _read(store: Store, upload: str, progress: Progress) -> Iterator[_Found | Dropped]:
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
                    yield raw if isinstance(raw, Dropped) else _song(raw, place)


def _song(raw: RawSong, place: PurePosixPath) -> _Found | Dropped:
    try:
        verses = _verses(raw)
    except SixteenError as error:
        return Dropped(raw.source, str(error))
    title = _name(raw.title) or _name(place.stem if place.suffix.lower() in readers.READERS else place.name)
    return _Found(raw.source, _name(raw.artist), _name(place.parent.name), title, verses)


def _by_artist(found: list[_Found], named: str | None, dropped: list[Dropped]) -> list[list[Song]]:
    """A name given with the upload renames one artist's songs, but picks from several: artists never mix."""
    several = len({artist_key(song.stated) for song in found if song.stated}) > 1
    groups: dict[str, list[Song]] = {}
    for song in found:
        if named and several and song.stated and artist_key(song.stated) != artist_key(named):
            dropped.append(Dropped(song.source, f"it is by {song.stated}; leave out --artist to keep every artist"))
        elif artist := _name(named) or song.stated or song.folder:
            groups.setdefault(artist_key(artist), []).append(Song(artist, song.title, song.verses))
        else:
            dropped.append(Dropped(song.source, "it names no artist; give one with --artist"))
    return list(groups.values())


def _publish(catalogues: Catalogues, uploaded: list[Song], upload: str) -> Json:
    while True:  # again, if another worker publishes first
        current = catalogues.latest(uploaded[0].artist)
        artist, version = (current["artist"], current["version"]) if current else (uploaded[0].artist, 0)
        existing = catalogues.songs(artist, version) if current else []
        merged = merge(existing, [dataclasses.replace(song, artist=artist) for song in uploaded])
        if merged.songs == existing or catalogues.publish(artist, version + 1, merged.songs, upload):
            changes = {"added": merged.added, "corrected": merged.corrected, "unchanged": merged.unchanged}
            return {**catalogues.find(artist), **changes}


def ingest(store: Store, upload: str, artist: str | None = None, progress: Progress = silent) -> Json:
    """Reads the whole upload before it changes any catalogue, and reports what it kept and dropped."""
    items = list(_read(store, upload, part(progress, 0, 0.9)))
    dropped = [item for item in items if isinstance(item, Dropped)]
    groups = _by_artist([item for item in items if isinstance(item, _Found)], artist, dropped)
    if not groups:
        causes = [f"{item.source}: {item.reason}." for item in dropped[:3]] or ["It holds no songs."]
        more = f" And {len(dropped) - 3:,} more." if len(dropped) > 3 else ""
        raise SixteenError(f"Nothing was ingested. {' '.join(causes)}{more}")
    progress(0.9, "saving")  # the last chance to cancel
    return {
        "artists": [_publish(Catalogues(store), songs, upload) for songs in groups],
        "dropped": [dataclasses.asdict(item) for item in dropped[:_MAX_LISTED]],
        "dropped_count": len(dropped),
    }


def ingest_folder(store: Store, folder: Path) -> list[Song]:
    """For scripts that work without the gateway. Returns every song in the store."""
    files = sorted(path for path in folder.rglob("*.*") if path.suffix in (".txt", ".jsonl", ".gz"))
    streams = ((path.relative_to(folder.parent).as_posix(), io.BytesIO(path.read_bytes())) for path in files)
    ingest(store, save_upload(store, streams))
    catalogues = Catalogues(store)
    return [song for row in catalogues.all() for song in catalogues.songs(row["artist"], row["version"])]
