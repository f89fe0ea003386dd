import re

from shared.catalogues import DEMO_ARTIST

DEMO = ("--artist", DEMO_ARTIST)


def test_ngram_is_trained_and_writes_alike_by_command_and_by_api(stack):
    asked = {"artist": DEMO_ARTIST, "engine": "ngram", "order": 40, "seed": 1, "max_copy": "off"}
    trained = stack.run("train", *DEMO, "--engine", "ngram")
    assert re.fullmatch(rf"{DEMO_ARTIST}: model \d+ can now use ngram\.\n", trained)
    [verse] = stack.json("write", *DEMO, "--engine", "ngram", "--order", 40, "--seed", 1, "--max-copy", "off")["verses"]
    assert verse["scores"]["longest_copy"] > 10
    assert stack.http.post("/v1/verses?wait=60", json=asked).json()["result"]["verses"] == [verse]
    refused = stack.http.post("/v1/verses", json=asked | {"scheme": "AABB"})
    assert (refused.status_code, "cannot meet --scheme" in refused.text) == (422, True)
