"""analyze, profile, rhymes and pronounce, through the real stack."""

import json
import os
import pty

import click
import pytest

from shared.catalogues import DEMO_ARTIST

TEXT = "The café's shut, I fed the cat\nYou wore a hat\n"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "verse.txt").write_text(TEXT)
    return path


def test_rhymes_show_with_and_without_colour(stack, file):
    plain = stack.run("analyze", file)
    assert plain.splitlines()[1] == "A  4  You wore a hat¹"
    assert "\x1b" not in plain

    def in_a_terminal():
        screen, terminal = pty.openpty()
        with stack.start("analyze", file, stdout=terminal) as process:
            assert process.wait() == 0
        shown = os.read(screen, 1 << 16).decode().replace("\r", "")
        os.close(screen)
        os.close(terminal)
        return shown

    stack.env.pop("NO_COLOR", None)
    coloured = in_a_terminal()
    assert click.unstyle(coloured) == plain != coloured
    stack.env["NO_COLOR"] = "1"
    assert in_a_terminal() == plain
    del stack.env["NO_COLOR"]


def test_any_encoding_and_standard_input_give_the_same_analysis(stack, file):
    expected = stack.json("analyze", file)
    assert expected["verses"][0]["lines"] == TEXT.splitlines()
    assert set(expected["verses"][0]["scores"]) == {"rhyme_density", "rhyme_factor", "signature"}
    for encoding in ("utf-16", "utf-8-sig", "cp1252"):
        file.write_text(TEXT, encoding, newline="\r\n")
        with file.open() as piped:
            assert json.loads(stack.run("analyze", "-", "--json", stdin=piped)) == expected


def test_a_copied_run_is_marked_with_its_song(stack, file):
    song = json.loads(stack.run("export", "--artist", DEMO_ARTIST).splitlines()[3])
    line = song["verses"][0][0]
    file.write_text(f"Zorbly {line}\n\x1b[31mNothing borrowed in here")
    shown = stack.run("analyze", file, "--artist", DEMO_ARTIST)
    assert "Zorbly «" in shown
    assert f"words from {song['title']}: «{line}»" in shown
    assert "\x1b" not in shown


def test_a_written_verse_analyzes_to_its_own_scores(stack, file):
    [written] = stack.json("write", "--artist", DEMO_ARTIST, "--seed", 3)["verses"]
    file.write_text("\n".join(written["lines"]))
    analysis = stack.json("analyze", file, "--artist", DEMO_ARTIST)
    scores = analysis["verses"][0]["scores"]
    assert 0 < scores.pop("style_distance") < 3
    assert scores == written["scores"]
    assert analysis["profile"] == stack.json("profile", "--artist", DEMO_ARTIST)
    assert "syllables_per_line" in stack.run("profile", "--artist", DEMO_ARTIST)


def test_a_pronunciation_takes_effect_at_once_and_can_be_forgotten(stack, file):
    def scheme():
        return stack.json("analyze", file)["verses"][0]["scheme"]

    file.write_text("I made a call to Nguyen\nAnd told her that we'd win")
    assert stack.run("pronounce", "Nguyen", "new", "yah") == "Nguyen: N UW1 Y AA1 (yours)\n"
    assert scheme() == "AB"
    stack.run("pronounce", "Nguyen", "G W IH1 N,", "new yah")
    assert scheme() == "AA"
    assert "nguyen" in stack.run("rhymes", "spin").split("slant")[0]
    assert stack.run("pronounce") == "nguyen: G W IH1 N, or N UW1 Y AA1 (yours)\n"
    stack.run("pronounce", "nguyen", "--forget")
    assert stack.json("pronounce") == {"pronunciations": []}


def test_the_artists_rhymes_come_first(stack):
    found = stack.json("rhymes", "on", "time", "--artist", DEMO_ARTIST)["rhymes"]
    own = [rhyme["own"] for rhyme in found if rhyme["kind"] == "perfect"]
    assert own == sorted(own, reverse=True)
    assert set(own) == {True, False}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "nothing to analyze"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\xff", "not plain text"),
        (b"la " * 1000, "SIXTEEN_MAX_LINE_CHARS"),
        (b"la\n" * 100_001, "SIXTEEN_MAX_ANALYSIS_LINES"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_text_that_cannot_be_analyzed(stack, file, content, cause):
    file.write_bytes(content)
    assert cause in stack.refusal("analyze", file)
