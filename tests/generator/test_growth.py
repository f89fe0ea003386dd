import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.generator import meaning
from services.generator.lstm import beam
from services.generator.lstm.growth import best, grow
from services.generator.precompile import precompile
from shared import phrases, stock
from shared.step import MASKED


@given(st.lists(st.tuples(st.sampled_from([MASKED, *range(9)]), st.integers(0, 3)), min_size=1), st.data())
def test_the_best_lines_stay_and_no_kind_has_more_than_its_share(lines, data):
    most_kinds, width = data.draw(st.tuples(st.integers(1, 3), st.integers(1, 3)))
    scores, kinds = (
        np.array(column, kind) for column, kind in zip(zip(*lines, strict=True), (float, int), strict=True)
    )
    order = [place for place in np.argsort(-scores, kind="stable") if scores[place] > MASKED]
    fair = [place for rank, place in enumerate(order) if (kinds[order[:rank]] == kinds[place]).sum() < width]
    assert best(scores, kinds, most_kinds, width).tolist() == fair[: most_kinds * width]


def score(lines, row, word, terms):
    """Of one more word, by the rules as they are documented, in plain Python."""
    line, written = lines.columns[row].tolist(), lines.written[row]
    total = lines.score[row] + terms.worth[word] + max(0, *(terms.wishes[:, word] - lines.granted[row]))
    if lines.echoing[row] and written < len(terms.echo) and terms.echo[written, word]:
        total += terms.for_depth * (terms.syllables[word] - (written == 0))
    if not written:
        return total
    if word in line[-2:] or (line[-1], word) in zip(line, line[1:], strict=False):  # noqa: RUF007
        return MASKED
    rhymes = terms.sounds[word] and terms.sounds[word] in terms.sounds[line]
    total += -terms.again if word in line else terms.for_rhyme * bool(rhymes)
    tokens = terms.tokens[[*line[-2:], word]]
    for reward, code in zip((terms.known_pair, terms.known_triple), phrases.codes(*tokens), strict=True):
        total += reward * any(phrases.has(table, code) for table in terms.phrases)
    pair = stock.slot(*tokens[1:])
    return total - terms.stock * terms.stock_pairs[pair] - terms.used_pair * terms.used_pairs[pair]


@pytest.mark.parametrize("controls", [{"topic": "rain"}, {"rhyme_depth": 3}, {"include": ["cold hands"]}])
def test_each_step_keeps_what_brute_force_would(write, monkeypatch, controls):
    steps = []

    def checked(lines, room, words, likelihood, steer, noise, terms):
        grown, steers = (
            grow(lines, room, words, likelihood, steer, noise, terms),
            steer.repeat(len(words) // len(steer), 0),
        )
        every = {
            (*lines.columns[row], word, lines.left[row] - terms.syllables[word], lines.origin[row]): (
                score(lines, row, word, terms) + likelihood[row, rank] + steers[row, word]
            )
            for (row, rank), word in np.ndenumerate(words)
            if max(terms.syllables[word], 1) <= room[row]
        }
        kept = [
            every[(*columns, *rest)] for columns, *rest in zip(grown.columns, grown.left, grown.origin, strict=True)
        ]
        assert grown.score == pytest.approx(kept, abs=1e-3)
        if terms.kinds == 1:
            assert kept == pytest.approx(
                sorted(v for v in every.values() if v > MASKED / 2)[::-1][: terms.width], abs=1e-3
            )
        steps.append(grown)
        return grown

    precompile()
    monkeypatch.setattr(beam, "grow", checked)
    write(lines=2, seed=3, **controls)
    assert len(steps) > 8
    assert len(grow.signatures) == len(best.signatures) == 1  # or some request would wait for the compiler


def test_cosines_in_int8_are_those_in_float(voice):
    direction = np.array([0.2, 1.5], np.float32) @ meaning.directions(["rain", "money"])
    exact = meaning.directions([*voice.vocabulary.spellings, ""]) @ direction
    assert voice.meanings.cosines(direction) == pytest.approx(exact, abs=1e-4)
