from shared import labels


def test_artists_make_a_bounded_number_of_labels(monkeypatch):
    monkeypatch.setattr(labels, "_labelled", set())
    assert len({labels.artist_label(f"Artist {number}") for number in range(500)}) == 101
    assert [labels.artist_label(name) for name in ("ARTIST 7", "Late")] == ["artist7", "_other"]
