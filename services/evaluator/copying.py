"""The longest run of words that a verse shares with a catalogue."""

from collections import defaultdict

import numpy as np


class CopyIndex:
    """Exact. Runs cross line breaks, but not from one verse of the catalogue into the next."""

    def __init__(self, verses: list[list[str]]) -> None:
        places = defaultdict(list)
        text = [word for verse in verses for word in [*verse, ""]]
        for place, word in enumerate(text):
            places[word].append(place)
        self._places = {word: (code, np.array(found)) for code, (word, found) in enumerate(places.items())}
        self._codes = np.array([self._places[word][0] for word in text])

    def longest_copy(self, verse: list[str]) -> int:
        longest, nowhere = 0, (-1, np.empty(0, np.int64))
        entries = [self._places.get(word, nowhere) for word in verse]
        start = 0
        while start + longest < len(verse):
            # Only a run one word longer matters. Look for it around its rarest word.
            run = entries[start : start + longest + 1]
            rarest = min(range(len(run)), key=lambda offset: len(run[offset][1]))
            starts = run[rarest][1] - rarest
            starts = starts[(starts >= 0) & (starts + longest < len(self._codes))]
            for offset, (code, _) in enumerate(run):
                starts = starts[self._codes[starts + offset] == code]
                if not len(starts):
                    break
            if len(starts):
                longest += 1
            else:
                start += 1
        return longest
