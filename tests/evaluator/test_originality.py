import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from services.evaluator.copying import CopyIndex
from services.evaluator.corpus import CodedVerses
from services.evaluator.originality import Originality
from services.evaluator.similarity import SimilarityIndex
from shared.catalogues import Song


def texts(words):
    return st.lists(st.sampled_from(words), max_size=30)


def cosines(verses, verse):
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(verses).toarray()
    idf = np.log(len(verses) / (counts > 0).sum(0))
    return cosine_similarity(counts * idf, counter.transform([verse]).toarray() * idf)[:, 0]


@given(st.lists(texts("abcdefg"), min_size=1, max_size=6).filter(any), texts("abcdefgh"))
def test_max_similarity_equals_equation_4_by_brute_force(verses, verse):
    similarity, _ = SimilarityIndex(CodedVerses.of(verses)).nearest(verse)
    assert similarity == pytest.approx(cosines(verses, verse).max(), abs=1e-5)


def test_pruning_never_loses_the_nearest_verse():
    rng = np.random.default_rng(0)
    verses = [list(map(str, rng.zipf(1.3, rng.integers(3, 80)) % 2000)) for _ in range(460)]
    index = SimilarityIndex(CodedVerses.of(verses[60:]))
    for verse in verses[:70]:
        (similarity, nearest), expected = index.nearest(verse), cosines(verses[60:], verse)
        assert similarity == pytest.approx(expected.max(), abs=1e-5) == expected[nearest]


@given(st.lists(texts("abc"), min_size=1, max_size=5), texts("aabbcd"))
def test_copied_runs_equal_brute_force(verses, verse):
    sources, text = ["".join(other) for other in verses], "".join(verse)
    shared = {(i, j) for j in range(len(text) + 1) for i in range(j) if any(text[i:j] in other for other in sources)}
    whole = sorted((i, j) for i, j in shared if j - i >= 3 and not {(i - 1, j), (i, j + 1)} & shared)
    index = CopyIndex(CodedVerses.of(verses))
    runs = index.runs(verse)
    assert runs == [(i, j - i, next(n for n, other in enumerate(sources) if text[i:j] in other)) for i, j in whole]
    assert index.longest(verse, runs) == max((j - i for i, j in shared), default=0)


def test_a_copy_is_located_and_its_song_named_however_it_is_typed():
    songs = [
        Song("Me", "Roof", [["Rain on the roof", "I'm living proof"]]),
        Song("Me", "Yard", [["Nothing is hard"], ["Sun in the back of the yard"]]),
    ]
    scores, sources = Originality(songs).judge(["🔥 RAIN, on the roof I’m", "living proof!"], 5)
    assert scores == {"max_similarity": 1, "novelty": 0, "longest_copy": 7}
    spans = [{"line": 0, "start": 2, "end": 23}, {"line": 1, "start": 0, "end": 12}]
    copy = {"song": "Roof", "words": 7, "text": "RAIN, on the roof I’m / living proof", "spans": spans}
    assert sources == {"nearest_song": "Roof", "copies": [copy]}

    _, sources = Originality(songs).judge(["rain on the back of the yard"], 3)
    assert [(copy["song"], copy["text"]) for copy in sources["copies"]] == [
        ("Roof", "rain on the"),
        ("Yard", "the back of the yard"),
    ]
    assert Originality(songs).judge(["quite other words"], 3)[1] == {"nearest_song": None, "copies": []}
