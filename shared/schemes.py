"""Rhyme schemes."""

import re

from shared.errors import SixteenError


def rhyme_groups(scheme: str, lines: int) -> list[tuple[int, str]]:
    """A label for each line, equal where lines must rhyme. Each repeat of the scheme takes new sounds."""
    if not re.fullmatch("[A-Za-z]+", scheme):
        raise SixteenError(f"The scheme {scheme!r} must be letters, one for each line, such as AABB or ABAB.")
    scheme = scheme.upper()
    if len(scheme) > lines:
        raise SixteenError(
            f"The scheme {scheme} needs {len(scheme)} lines but the verse has {lines}. Shorten it or raise --lines."
        )
    if len(set(scheme)) == len(scheme) < lines:
        raise SixteenError(
            f"The scheme {scheme} rhymes nothing, because each repeat of it takes new sounds. "
            f"Use a letter twice, as in {scheme * 2}."
        )
    return [(line // len(scheme), scheme[line % len(scheme)]) for line in range(lines)]
