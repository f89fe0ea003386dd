"""artists set."""

import click

from shared.store import Json
from sixteen.client import Client, given
from sixteen.commands.controls import artist_option, language_option
from sixteen.output import json_option, show


def _describe(saved: Json) -> str:
    return f"{saved['artist']}\nlanguage: {saved['language']}\nbanned: {', '.join(saved['ban']) or 'nothing'}"


@click.command("set")
@artist_option()
@language_option("as it is")
@click.option("--ban", multiple=True, metavar="WORDS", help="Words or phrases never to write, parted by commas.")
@click.option("--unban", multiple=True, metavar="WORDS", help="Bans to lift.")
@json_option
def set_preferences(as_json: bool, **options: object) -> None:
    """Save a language and bans for an artist. With neither, show what is saved."""
    show(Client().json("PATCH", "/v1/preferences", json=given(**options)), as_json, _describe)
