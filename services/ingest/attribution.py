"""The songs in some files, and whose catalogue each belongs in."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from services.ingest import readers, sources
from services.ingest.archives import Unpacker
from services.ingest.names import people, same_name
from services.ingest.raw import Dropped, RawSong
from shared.catalogues import artist_key
from shared.errors import SixteenError
from shared.progress import Progress, silent
from shared.settings import settings


@dataclasses.dataclass(frozen=True)
class Found:
    stated: str  # the artist that the file names
    folder: str  # the artist that its place suggests
    aliases: tuple[str, ...]
    source: sources.Source


def _printable(name: str) -> str:
    """No request could name an artist whose name is not."""
    return " ".join("".join(filter(str.isprintable, name)).split())


def _song(raw: RawSong, place: PurePosixPath, named: str) -> Found | Dropped:
    folder = _printable(sources.name(place.parent.name))
    try:
        stated, source = sources.clean(
            raw, place.stem if readers.suffix_of(place.name) else place.name, named or folder
        )
    except SixteenError as error:
        return Dropped(raw.source, str(error))
    return Found(_printable(stated), folder, raw.aliases, source)


def find_songs(files: list[tuple[str, Path]], named: str, progress: Progress = silent) -> Iterator[Found | Dropped]:
    """Each file has the name that it was sent under. `named` is the artist given with them, if any."""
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


def _credits(song: Found, artist: str) -> bool:
    return any(same_name(name, artist) for name in (song.stated, *people(song.stated), *(song.source.featured or ())))


def by_artist(found: list[Found], named: str, dropped: list[Dropped]) -> list[tuple[str, list[Found]]]:
    """A name given with the upload renames one artist's songs, but picks from several: artists never mix."""
    several = len({artist_key(song.stated) for song in found if song.stated}) > 1
    groups: dict[str, tuple[str, list[Found]]] = {}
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
