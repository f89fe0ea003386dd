import functools
import itertools

import numpy as np
import pytest

from services.trainer.responses.bitext import Bitext


@pytest.fixture(scope="session")
def parses():
    """Every tree of a bracketing ITG over two lengths, as its leaves and its numbers of straight and inverted nodes.

    A leaf is two places counted from 1, with 0 for ε. `allows` says which sizes a node may have.
    """

    def enumerate_all(n, m, allows=lambda a, b: True):
        @functools.cache
        def trees(i, j, u, v):
            a, b = j - i, v - u
            if a + b == 0 or not allows(a, b):
                return []
            found = [(((j * a, v * b),), 0, 0)] if a <= 1 and b <= 1 else []
            for k, w in itertools.product(range(i, j + 1), range(u, v + 1)):
                for inverted, left, right in ((0, (i, k, u, w), (k, j, w, v)), (1, (i, k, w, v), (k, j, u, w))):
                    if (i, j, u, v) not in (left, right):
                        found += [
                            (x[0] + y[0], x[1] + y[1] + 1 - inverted, x[2] + y[2] + inverted)
                            for x, y in itertools.product(trees(*left), trees(*right))
                        ]
            return found

        return trees(0, n, 0, m)

    return enumerate_all


@pytest.fixture(scope="session")
def bitext():
    """From pairs of lines of tokens."""

    def build(pairs):
        lines = [line for pair in pairs for line in pair]
        tokens, lengths = np.concatenate(lines).astype(np.uint16), np.array([len(line) for line in lines])
        return Bitext(tokens, lengths, np.zeros(len(lines), bool), np.arange(len(lines)).reshape(-1, 2))

    return build
