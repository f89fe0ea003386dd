from hypothesis import given
from hypothesis import strategies as st

from shared import runs

texts = st.lists(st.sampled_from(["up", "down", "round"]), max_size=25)


@given(st.lists(texts, max_size=4), texts, st.integers(1, 7))
def test_fingerprints_find_what_a_search_finds(known, text, length):
    windows = {tuple(song[i : i + length]) for song in known for i in range(len(song))}
    expected = [tuple(text[i : i + length]) in windows for i in range(len(text) - length + 1)]
    assert runs.found(runs.collect(known, length), runs.fingerprints(text, length)).tolist() == expected


def test_a_missing_apostrophe_hides_no_copy():
    assert runs.fingerprints(["we", "don't", "stop"], 3) == runs.fingerprints(["we", "dont", "stop"], 3)
