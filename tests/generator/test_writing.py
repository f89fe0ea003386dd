import copy
import itertools
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.generator.passage import Line, read
from services.generator.rules import Rules
from services.generator.voice import Voices
from shared import language
from shared.errors import SixteenError
from shared.options import WriteOptions
from shared.phonetics import own
from shared.rhyme.detection import detect
from shared.schemes import rhyme_groups
from shared.text import verse_words


@settings(max_examples=40)
@given(
    scheme=st.sampled_from(["AA", "AABB", "ABAB", "ABBA", "AAAA", "ABCB", "AABCCB", "A" * 12]),
    extra=st.integers(0, 7),
    seed=st.integers(0, 2**50),
    temperature=st.sampled_from([0.1, 0.5, 0.9, 2]),
    max_copy=st.integers(3, 8),
)
def test_every_verse_meets_every_constraint(
    write, longest_copy, share_vowels, scheme, extra, seed, temperature, max_copy
):
    lines = len(scheme) + extra
    [verse] = write(scheme=scheme, lines=lines, seed=seed, temperature=temperature, max_copy=max_copy)
    assert len(set(verse)) == len(verse) == lines
    for (a, first), (b, second) in itertools.combinations(zip(verse, rhyme_groups(scheme, lines), strict=True), 2):
        assert first != second or share_vowels(a, b)
    assert longest_copy(verse) <= max_copy
    for line in verse:
        assert line == line.strip(" ,")
        assert not line.lstrip("'")[0].islower()
        assert not re.search(r"[<>]| ,|,,|  |(?<![\w'-])i\b", line)
        assert not any(map(language.level, line.split()))


@settings(max_examples=25)
@given(depth=st.integers(1, 6), syllables=st.integers(8, 24), seed=st.integers(0, 2**50))
def test_syllables_and_rhyme_depth_are_exact(write, vowels, depth, syllables, seed):
    [verse] = write(scheme="ABAB", lines=4, syllables=syllables, rhyme_depth=depth, seed=seed)
    said = [vowels(line) for line in verse]
    assert [len(line) for line in said] == [syllables] * 4
    assert (said[0][-depth:], said[1][-depth:]) == (said[2][-depth:], said[3][-depth:])


@pytest.mark.parametrize("temperature", [0.1, 1, 2])
def test_no_loops_at_any_temperature(write, temperature):
    [verse] = write(lines=48, temperature=temperature)
    said = verse_words(verse)
    assert len(set(verse)) == 48
    assert max(Counter(zip(said, said[1:], said[2:], strict=False)).values()) <= 3
    assert all(a != b for line in verse for a, b in itertools.pairwise(verse_words([line])))


def with_habits(voice, **habits):
    changed = copy.copy(voice)
    changed.manifest = voice.manifest | {"habits": voice.manifest["habits"] | habits}
    return changed


def test_scheme_and_line_length_follow_the_artists_habits(voice, write, vowels, share_vowels):
    lengths = [0] * 15 + [9999]
    [verse] = write(with_habits(voice, schemes={"AABB": 0, "ABAB": 9999}, line_lengths=lengths + [0] * 9), lines=8)
    assert all(share_vowels(verse[line], verse[line + 2]) for line in (0, 1, 4, 5))
    assert {len(vowels(line)) for line in verse} <= {14, 15, 16}


@pytest.mark.parametrize(("density", "factor"), [(0.2, 0.25), (0.33, 0.6)])
def test_rhyme_density_follows_the_artists(voice, write, density, factor):
    verses = write(with_habits(voice, density=density, factor=factor), count=10)
    assert np.mean([rhymes.density for rhymes in detect(verses, voice.pronouncer)]) == pytest.approx(density, abs=0.04)


@pytest.mark.parametrize("lines", [1, 3, 128])
def test_any_length_of_verse(write, lines):
    assert len(write(lines=lines)[0]) == lines


def test_a_seed_gives_the_same_verse_alone_in_a_batch_or_beside_other_work(write):
    batch = write(seed=10, count=6, lines=6)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda seed: write(seed=seed, lines=6)[0], range(10, 16)))
    assert alone == batch
    assert len({verse[0] for verse in batch}) == 6


def favouring(voice, tokens, nats):
    changed = copy.copy(voice)
    changed.adapter = voice.adapter | {"bias": voice.adapter["bias"].copy()}
    changed.adapter["bias"][tokens] += nats
    return changed


def test_language_filters_a_model_that_loves_to_swear(voice, write):
    rude = favouring(favouring(voice, voice.levels > 0, 16), voice.levels > 1, 8)
    rude.log_share = np.where(voice.levels > 0, -4, voice.log_share)
    for allowed, name in enumerate(language.LANGUAGES):
        verses = write(rude, language=name, count=4)
        assert max(language.level(word) for verse in verses for word in verse_words(verse)) == allowed


def test_the_guard_stops_copies_that_would_otherwise_be_made(write, longest_copy):
    def longest(max_copy):
        verses = write(count=8, temperature=0.4, max_copy=max_copy)
        return max(longest_copy(verse) for verse in verses)

    assert longest(3) == 3 < longest(None)


@pytest.mark.parametrize("longest", [6, 9])
def test_the_guard_covers_line_breaks_and_the_bases_songs(voice, songs, sample, clean, longest):
    base_song = verse_words(clean(min((sample / "battle").glob("*.txt")).read_text())[0])

    def objection(typed, written):
        lines = (Line.of((read(voice, " ".join(said).upper()), said is typed)) for said in (typed, written))
        return Rules(voice, WriteOptions(max_copy=longest)).objection(lines)

    for text in (songs[0], base_song):
        for split in range(longest):
            before = ["zzqx", *text[:split]]
            assert not objection(before, [*text[split:longest], "zzqx"])
            assert "--max-copy" in objection(before, text[split : longest + 1])


def test_a_scheme_that_cannot_be_met_is_refused_not_dropped(voice, write):
    tongue_tied = copy.copy(voice)
    tongue_tied.levels = np.arange(voice.size) > 40
    with pytest.raises(SixteenError, match="too few rhymes for this --scheme"):
        write(tongue_tied, scheme="A" * 16)


def test_a_users_pronunciation_changes_what_a_word_is_rhymed_with(trained_copy):
    def partners(word):
        voice = voices.promoted("trap")
        tokens = (voice.rhymes.partners(word) == 0).nonzero()[0]
        return {voice.vocabulary.spellings[token] for token in tokens}

    voices = Voices(trained_copy)
    assert {"day", "car"} & partners("play") == {"day"}
    own.change(trained_copy, "play", ["P L AA1 R"])
    assert {"day", "car"} & partners("play") == {"car"}


def test_writing_needs_no_torch(trained):
    program = f"""
import sys
from pathlib import Path
from services.generator.voice import Store, Voices
from services.generator.writing import WriteOptions, write_verses
assert write_verses(Voices(Store(Path({str(trained.root)!r}))).promoted("trap"), WriteOptions())
print(sorted({{"torch", "celery", "redis", "flask"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
