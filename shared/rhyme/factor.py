"""The rhyme factor of Malmi et al. (DopeLearning, 2016), which counts vowels alone."""

from collections import defaultdict

from shared.rhyme.detection import Rhymes

_LOOKBACK = 15  # words


def rhyme_factor(rhymes: Rhymes, lines: list[str]) -> float:
    """For each word, the longest run of two vowels or more that ends both it and a recent word, averaged.

    A run stops at a repeated word, and a repeated line is left out.
    """
    first_use = {line: number for number, line in reversed(list(enumerate(lines)))}
    vowels: list[int] = []
    roots: list[int] = []
    recent: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
    all_vowels, all_roots = rhymes.vowel.tolist(), rhymes.root.tolist()
    start = count = total = 0
    for line, last in zip(rhymes.line.tolist(), rhymes.end.tolist(), strict=True):
        own, start = slice(start, last + 1), last + 1
        if first_use[lines[line]] != line:
            continue
        vowels += all_vowels[own]
        roots += all_roots[own]
        end, longest, count = len(vowels) - 1, 0, count + 1
        for word, other in reversed(alike := recent[tuple(vowels[-2:])]):
            if count - word > _LOOKBACK:
                break
            run, most = 0, min(other + 1, end - other)
            while run < most and vowels[end - run] == vowels[other - run] and roots[end - run] != roots[other - run]:
                run += 1
            longest = max(longest, run)
        alike.append((count, end))
        total += longest if longest > 1 else 0
    return total / max(1, count - 1)
