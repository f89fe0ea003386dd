"""demo."""

from pathlib import Path

import click

from shared.catalogues import DEMO_ARTIST
from sixteen.client import Client
from sixteen.commands.lyrics import upload
from sixteen.commands.writing import describe_verses
from sixteen.output import json_option, notice, show

SAMPLE = Path(__file__).parents[1] / "sample"
_STYLE = "boom-bap"
_MINUTES = 0.01  # the least: the base knows these songs, so only their words and habits are taken in


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Go from nothing to a scored verse, on the sample lyrics."""
    client = Client()
    [catalogue] = upload([SAMPLE / _STYLE], DEMO_ARTIST)["artists"]
    models = client.json("GET", "/v1/models", params={"artist": DEMO_ARTIST})["models"]
    if not any(model["promoted"] and model["catalogue"] == catalogue["version"] for model in models):
        notice(f"Learning the voice of {catalogue['songs']} model-written {_STYLE} songs.")
        client.run("Training", "/v1/trainings", json={"artist": DEMO_ARTIST, "minutes": _MINUTES})
    notice("")
    show(client.run("Writing", "/v1/verses", json={"artist": DEMO_ARTIST}), as_json, describe_verses)
    notice(
        "\nFor your own voice:\n"
        '  sixteen ingest FOLDER --artist "Your Name"\n'
        "  sixteen train\n"
        "  sixteen write\n"
        "The services keep running until `sixteen down`."
    )
