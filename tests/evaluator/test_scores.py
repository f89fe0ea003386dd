import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from services.evaluator.copying import CopyIndex
from services.evaluator.density import rhyme_density
from services.evaluator.scoring import Scorer
from services.evaluator.similarity import SimilarityIndex
from shared.catalogues import Song

WORDS = ["cat", "hat", "time", "mine", "money", "honey", "the", "zzqx"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=30)
catalogues = st.lists(texts, min_size=1, max_size=6)


@given(catalogues, texts)
def test_max_similarity_equals_equation_4_by_brute_force(verses, verse):
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(verses).toarray()
    idf = np.log(len(verses) / (counts > 0).sum(0))
    expected = cosine_similarity(counts * idf, counter.transform([verse]).toarray() * idf).max()
    assert SimilarityIndex(verses).max_similarity(verse) == pytest.approx(expected)


@given(catalogues, texts)
def test_longest_copy_equals_brute_force(verses, verse):
    def runs(text):
        return {tuple(text[i:j]) for i in range(len(text)) for j in range(i, len(text) + 1)}

    expected = max(len(run) for other in verses for run in runs(verse) & runs(other))
    assert CopyIndex(verses).longest_copy(verse) == expected


def test_a_copied_verse_has_no_novelty_however_it_is_typed():
    song = Song("Me", "One", [["Rain on the roof", "I'm living proof"], ["Sun in the yard", "Nothing is hard"]])
    scores = Scorer([song]).scores(["RAIN, on the roof I’m", "living proof!"])
    assert (scores["max_similarity"], scores["novelty"], scores["longest_copy"]) == (1, 0, 7)


@pytest.mark.parametrize(
    ("verse", "density"),
    [
        (["I fed the cat", "You wore a hat"], 2 / 8),
        (["I saw the cat", "You wore a hat"], 6 / 8),
        (["Give me money", "Pass the honey"], 4 / 8),
        (["The cat sat on my shoe"], 2 / 6),
        (["go go go", "go go go"], 0),
        (["I love the night", "You work at night"], 0),
        ([], 0),
    ],
)
def test_density_is_rhymed_syllables_over_syllables(verse, density):
    assert rhyme_density(verse) == pytest.approx(density)


@given(st.lists(texts.map(" ".join) | st.text(), max_size=6))
def test_density_is_a_share(verse):
    assert 0 <= rhyme_density(verse) <= 1
