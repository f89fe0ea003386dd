"""Which sections of their songs an artist raps."""

import functools
import re
from collections import Counter

from services.ingest.cleaning.headers import SAMPLE, VERSE
from services.ingest.names import people, same_name, same_person
from services.ingest.sources import Source

_INTRODUCTION = re.compile(r"(?:I'm|I am|name is|all me|a\.?k\.?a\.?),? ([A-Z]\w+(?: [A-Z]\w+)*)")
_SELDOM = 0.25  # of the songs that name voices. An artist named in fewer is a group, or raps under other names


class Voices:
    """`aliases` and `guests` are what the user has said. The rest is worked out from the whole catalogue."""

    def __init__(self, artist: str, sources: list[Source], aliases: list[str], guests: list[str]) -> None:
        self._artist, self._aliases, self._guests = artist, aliases, guests
        self._is_named = functools.cache(self._is_named_now)
        self._inferred = self._stand_ins(sources)
        self.is_stand_in = functools.cache(self._stands_in)

    def _is_named_now(self, voice: str, featured: tuple[str, ...]) -> bool:
        for person in (voice, *people(voice)):
            if any(same_name(person, name) for name in (self._artist, *self._aliases)):
                return True
            other = any(same_name(person, name) for name in (*self._guests, *featured))
            if not other and same_person(person, self._artist):
                return True
        return False

    def _named(self, voice: str, source: Source) -> bool:
        return self._is_named(
            voice, tuple(name for name in source.featured or () if not same_person(name, self._artist))
        )

    def _leads(self, source: Source) -> bool:
        return not source.lead or self._named(source.lead, source)

    def _introductions(self, sources: list[Source]) -> Counter[str]:
        """In how many songs the artist says "I'm" or "my name is" before each name that a header has too."""
        voices = {section.voice for source in sources for section in source.sections}
        songs: Counter[str] = Counter()
        for source in sources:
            own = (line for s in source.sections if s.voice and self._named(s.voice, source) for line in s.lines)
            songs.update({name.lower() for name in _INTRODUCTION.findall("\n".join(own)) if name in voices})
        return songs

    def _stand_ins(self, sources: list[Source]) -> set[str]:
        """A rapper's other selves, or a group's members: the uncredited voices of songs that would have no verse."""
        labelled = named = 0
        songs: Counter[str] = Counter()
        credited = Counter(name.lower() for source in sources for name in source.featured or ())
        sure: set[str] = set()
        for source in filter(self._leads, sources):
            verses = [s.voice for s in source.sections if s.kind == VERSE and s.voice != SAMPLE and len(s.lines) > 1]
            own = any(self._named(voice, source) for voice in verses if voice)
            labelled, named = labelled + any(verses), named + own
            if own or "" in verses:
                continue
            guests = [*(source.featured or ()), *self._guests]
            found = [p for voice in verses for p in people(voice) if not any(same_person(p, name) for name in guests)]
            songs.update({person.lower() for person in found})
            sure.update(person.lower() for person in (found if source.featured == [] else found[:1]))
        if named > _SELDOM * labelled:
            introduced = self._introductions(sources)
            return {p for p in introduced if introduced[p] > 1 and not any(same_person(p, name) for name in credited)}
        return {p for p, count in songs.items() if count > credited[p] and (count > 1 or p in sure)}

    def _stands_in(self, voice: str) -> bool:
        names = [person for person in people(voice) if not any(same_name(person, guest) for guest in self._guests)]
        return any(same_person(person, name) for person in names for name in self._inferred)

    def guests(self, source: Source) -> list[str]:
        """For each section, the guest whose it is, or "" for the artist's own.

        On another lead's song, a section with no name on it is that lead's, if the artist's own are named.
        """
        own = [bool(s.voice) and (self._named(s.voice, source) or self.is_stand_in(s.voice)) for s in source.sections]
        unnamed = source.lead if any(own) and not self._leads(source) else ""
        return ["" if mine else section.voice or unnamed for section, mine in zip(source.sections, own, strict=True)]

    def other_names(self, source: Source) -> set[str]:
        """The single voices on a song that count as the artist's."""
        voices = (s.voice for s, guest in zip(source.sections, self.guests(source), strict=True) if not guest)
        return {voice for voice in voices if len(people(voice)) == 1}
