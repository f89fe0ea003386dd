"""Aliases, listings, pairs and deletions, through the real gateway, broker and workers."""

import json
import subprocess

HOME = "The cafe's shut, I'm walking home\nWith half a verse and a dying phone"
PORCH = "The porch light hums, the street is bare\nI find my keys and climb the stair"
MARKET = "Sunday market, plums and thyme\nI never spend my only dime"


def test_a_catalogue_from_upload_to_deletion(stack, tmp_path):
    artist = ("--artist", "A/C & Co")
    (tmp_path / "notes.md").write_text(f"# Home\n{HOME}\n\n[Verse 2: Night Owl]\n{PORCH}\n\n# Market?\n{MARKET}")
    assert "Guests left out: Night Owl (2 lines)" in stack.run("ingest", tmp_path / "notes.md", *artist)
    assert "Counted as theirs: Night Owl" in stack.run("artists", "alias", "Night Owl", *artist)
    assert [(song["title"], song["lines"]) for song in stack.json("songs", *artist)["songs"]] == [
        ("Home", 4),
        ("Market?", 2),
    ]

    pairs = list(map(json.loads, stack.run("export", "--pairs", *artist).splitlines()))
    assert {
        "challenge": "i find my keys and climb the stair",
        "response": "the porch light hums the street is bare",
    } in pairs
    assert stack.json("songs", *artist, "delete", "market")["artists"][0]["songs"] == 1
    assert "dime" not in stack.run("export", *artist)

    def longest_copy():
        (tmp_path / "draft.txt").write_text(HOME)
        return stack.json("analyze", tmp_path / "draft.txt", *artist)["verses"][0]["scores"]["longest_copy"]

    assert longest_copy() > 10
    with stack.start("artists", "delete", artist[1], stdin=subprocess.DEVNULL) as unasked:
        assert "--yes" in unasked.communicate()[1]
    assert "A/C & Co was deleted" in stack.run("artists", "delete", "ac co", "--yes")
    assert "no artist named" in stack.refusal("songs", *artist)

    for number, text in enumerate((MARKET, PORCH, "One more line of mine")):  # up to the version that was analyzed
        (tmp_path / f"{number}.txt").write_text(text)
        stack.run("ingest", tmp_path / f"{number}.txt", *artist)
    assert longest_copy() < 3
    stack.run("artists", "delete", *artist, "--yes")


def test_a_deletion_says_first_that_a_base_will_be_replaced(loaded, sample):
    loaded.run("ingest", sample)
    loaded.run("train", "--base", "--minutes", 0.02)
    loaded.run("train", "--artist", "trap", "--minutes", 0.02)
    loaded.run("models", "promote", 2, "--artist", "trap")  # whatever the gate made of so brief a training
    refused = loaded.http.delete("/v1/artists", params={"artist": "battle"})
    assert (refused.status_code, "Base 2 learned from" in refused.json()["error"]["message"]) == (409, True)

    assert [row["bases"] for row in loaded.json("artists")["artists"] if row["artist"] == "battle"] == [[2]]
    result = loaded.json("artists", "delete", "battle", "--yes", "--minutes", 0.02)
    assert sorted(result["base"]["catalogues"]) == ["boom-bap", "storyteller", "trap"]
    assert [base["version"] for base in loaded.json("models")["bases"]] == [1, 3]
    assert loaded.json("write", "--artist", "trap", "--lines", 2)["verses"][0]["model"] == "trap/3"
