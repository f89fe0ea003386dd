import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.catalogues import DEMO_ARTIST, Catalogues, artist_key, command
from shared.errors import NotFoundError, SixteenError


def holding(store, *artists):
    catalogues = Catalogues(store)
    for artist in artists:
        with store.draft() as draft:
            catalogues.publish(draft, {"artist": artist, "version": 1})
    return catalogues


def test_a_name_matches_however_it_is_typed():
    assert artist_key("MC Café-9") == artist_key("mc cafe 9") != artist_key("MC Cafe 8")
    assert artist_key("Ca$h Flow") == artist_key("cash flow")
    assert artist_key("!!!") != artist_key("???")


@given(st.text(min_size=1, max_size=200))
def test_any_name_is_one_harmless_folder(name):
    key = artist_key(name)
    assert key.isalnum()
    assert len(key.encode()) <= 100
    assert artist_key(key) == key


def test_a_quoted_command_keeps_the_name_as_one_word():
    name = "A$H'; echo `x`"
    assert shlex.split(command("train", name)[1:-1]) == ["sixteen", "train", "--artist", name]


def test_an_unknown_artist_gets_the_nearest_name(store):
    with pytest.raises(NotFoundError, match="Did you mean 'Night Shift'"):
        holding(store, "Night Shift", "Other").find("Nite Shift")


def test_the_only_artist_need_not_be_named(store):
    with pytest.raises(NotFoundError, match="sixteen ingest"):
        holding(store).find(None)
    assert holding(store, DEMO_ARTIST).find(None)["artist"] == DEMO_ARTIST
    assert holding(store, "Mine").find(None)["artist"] == "Mine"
    with pytest.raises(SixteenError, match="--artist"):
        holding(store, "Theirs").find(None)
