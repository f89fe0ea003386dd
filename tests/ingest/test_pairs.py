import numpy as np

from services.ingest.pair_selection import select, stanza_pairs
from shared.catalogues import Catalogues
from shared.options import SELECTIONS
from shared.pairs import load_pairs
from shared.phonetics.pronouncer import Pronouncer


def test_every_two_lines_of_a_rhyme_pair_up():
    assert stanza_pairs(np.array([0, 0, 2, 0, 4, 5, 4])).tolist() == [[0, 1], [0, 3], [1, 3], [4, 6]]
    assert stanza_pairs(np.array([0])).tolist() == []


def test_the_selections_are_as_the_paper_has_them(sample, clean, share_vowels):
    verses = [verse for song in sorted((sample / "battle").iterdir())[:10] for verse in clean(song.read_text())]
    lines, owner = [line for verse in verses for line in verse], [n for n, verse in enumerate(verses) for _ in verse]
    chosen = {name: list(map(tuple, pairs.tolist())) for name, pairs in select(verses, Pronouncer()).items()}

    assert tuple(chosen) == SELECTIONS
    assert all(owner[i] == owner[j] and i < j for pairs in chosen.values() for i, j in pairs)
    assert chosen["hmm-adjacent"] == [(i, j) for i, j in chosen["hmm"] if j == i + 1]
    assert len(set(chosen["adjacent"])) == len(chosen["hmm-adjacent"]) > 20
    assert all(j == i + 1 for i, j in chosen["adjacent"])
    rhymed = {name: np.mean([share_vowels(lines[i], lines[j]) for i, j in pairs]) for name, pairs in chosen.items()}
    assert rhymed["phonetic-hmm"] > rhymed["adjacent"] < rhymed["hmm-adjacent"]


def test_disfluencies_change_the_pairs_and_never_the_catalogue(store, send, songs_of):
    verse = [
        "I I, I paint it in the rain",
        "Then catch the early train",
        "The coffee is too hot",
        "I pour it from the pot",
    ]
    [catalogue] = send({"a.txt": "\n".join(verse)}, "Me")["artists"]

    def pairs(**options):
        return [tuple(map(" ".join, pair)) for pair in load_pairs(Catalogues(store), catalogue, **options)]

    first, second = ("i paint it in the rain", verse[1].lower()), (verse[2].lower(), verse[3].lower())
    assert pairs() == [first, first[::-1], second, second[::-1]]
    assert pairs(disfluency="filter") == [second, second[::-1]]
    assert songs_of("Me")[0].verses == [verse]
