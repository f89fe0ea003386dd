"""What a change to the catalogues kept and left out."""

import dataclasses
from collections import Counter
from collections.abc import Iterable

from services.ingest.compiling import Compiled
from services.ingest.editions import Edition
from services.ingest.names import same_name
from services.ingest.raw import Dropped
from services.ingest.sources import Source
from shared.catalogues import Catalogues, command, too_little
from shared.store import Json

_MAX_LISTED = 1000  # items of each kind


def _cuts(song: Compiled) -> list[tuple[str, str, int]]:
    """The kind of each, its reason, and its lines."""
    cuts = [("guests", f"by a guest, {guest}", lines) for guest, lines in song.guests.items()]
    cuts += [("repeats", "a repeat of a hook or a verse", song.repeats), ("skits", "a skit", song.skits)]
    return [cut for cut in [*cuts, ("notes", "headers, notes and site text", song.source.debris)] if cut[2]]


def _why_empty(song: Compiled, artist: str) -> str:
    if song.repeats:
        return "the catalogue already has all its verses"
    if song.guests:
        names = ", ".join(guest for guest, _ in song.guests.most_common(3))
        return f"it is all by guests ({names}); {command('artists alias NAME', artist)} reclaims a verse"
    return "it is a skit, not a song"


class Report:
    def __init__(self, dropped: list[Dropped]) -> None:
        self.dropped = dropped
        self._artists: dict[str, Json] = {}
        self._trimmed: list[Json] = []
        self._totals: Counter[str] = Counter()

    def add(
        self, edition: Edition, added: Iterable[Source] = (), corrected: Iterable[Source] = (), **counts: int
    ) -> None:
        """`counts` are of the songs `unchanged` and `deleted`."""
        changes = {id(source): name for name, new in (("added", added), ("corrected", corrected)) for source in new}
        tallies = Counter(added=0, corrected=0, unchanged=0, deleted=0)
        tallies.update(counts)
        guests: Counter[str] = Counter()
        for song in edition.compiled:
            guests.update(song.guests)
            if not (change := changes.get(id(song.source))):
                continue
            if not song.song.verses:
                self.dropped.append(Dropped(song.source.file, _why_empty(song, edition.artist)))
                continue
            tallies[change] += 1
            for kind, reason, lines in _cuts(song):
                self._totals[kind] += lines
                if len(self._trimmed) < _MAX_LISTED:
                    self._trimmed.append({"source": song.source.file, "reason": reason, "lines": lines})
        if edition.songs:
            own = Counter(voice for source in edition.sources for voice in edition.voices.other_names(source))
            counted = [voice for voice, _ in own.most_common(_MAX_LISTED) if not same_name(voice, edition.artist)]
            self._artists[edition.artist] = {
                **tallies,
                "counted": counted,
                "left_out": dict(guests.most_common(_MAX_LISTED)),
            }

    def body(self, catalogues: Catalogues) -> Json:
        artists = [catalogues.find(artist) | changes for artist, changes in self._artists.items()]
        return {
            "artists": artists,
            "dropped": [dataclasses.asdict(item) for item in self.dropped[:_MAX_LISTED]],
            "dropped_count": len(self.dropped),
            "trimmed": self._trimmed,
            "trimmed_lines": dict(self._totals),
            "notices": list(filter(None, map(too_little, artists)))[:_MAX_LISTED],
        }
