"""demo."""

from pathlib import Path

import click

from shared.catalogues import DEMO_ARTIST
from shared.store import Json
from sixteen.client import Client
from sixteen.commands.lyrics import upload
from sixteen.commands.writing import describe_verses
from sixteen.output import json_option, notice, show

SAMPLE = Path(__file__).parents[1] / "sample"
_STYLE = "boom-bap"
_MINUTES = 0.01  # the least: the base knows these songs, so only their words and habits are taken in
_CHALLENGE = "You talk a big game but you never left the block"


def _describe(result: Json) -> str:
    return f"{describe_verses(result)}\n\n\n> {_CHALLENGE}\n{result['responses'][0]['lines'][0]}"


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Write a first verse and a response, from the sample lyrics."""
    client = Client()
    [catalogue] = upload([SAMPLE / _STYLE], DEMO_ARTIST)["artists"]
    models = client.json("GET", "/v1/models", params={"artist": DEMO_ARTIST})["models"]
    if not any(model["promoted"] and model["catalogue"] == catalogue["version"] for model in models):
        notice(f"Learning the voice of {catalogue['songs']} model-written {_STYLE} songs.")
        client.run("Training", "/v1/trainings", json={"artist": DEMO_ARTIST, "minutes": _MINUTES})
    notice("")
    result = client.run("Writing", "/v1/verses", json={"artist": DEMO_ARTIST})
    result |= client.run("Answering", "/v1/responses", json={"artist": DEMO_ARTIST, "challenge": _CHALLENGE})
    show(result, as_json, _describe)
    notice(
        f"\nFor your own voice, open the writing pad at {client.url} and drop your songs on it. Or:\n"
        '  sixteen ingest FOLDER --artist "Your Name"\n'
        "  sixteen train\n"
        "  sixteen write\n"
        "The services keep running until `sixteen down`."
    )
