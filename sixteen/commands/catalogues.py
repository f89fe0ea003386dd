"""artists and songs."""

import sys

import click

from shared.errors import SixteenError
from shared.store import Json
from sixteen.client import Client, given
from sixteen.commands.controls import artist_option
from sixteen.commands.lyrics import show_report
from sixteen.commands.preferences import set_preferences
from sixteen.commands.training import describe_training
from sixteen.output import counted, inert, json_option, notice, show, table


def _describe_artists(result: Json) -> str:
    if not result["artists"]:
        return "There are no artists yet. Add one with `sixteen ingest PATH --artist NAME`."
    rows = [[row[field] for field in ("artist", "songs", "words", "version", "model")] for row in result["artists"]]
    return table(("artist", "songs", "words", "catalogue", "model"), rows)


@click.group(invoke_without_command=True, commands=[set_preferences])
@json_option
@click.pass_context
def artists(context: click.Context, as_json: bool) -> None:
    """List the artists, or change or delete one."""
    if not context.invoked_subcommand:
        show(Client().json("GET", "/v1/artists"), as_json, _describe_artists)


@artists.command()
@click.argument("names", nargs=-1, required=True)
@artist_option()
@click.option("--guest", is_flag=True, help="The opposite: these voices are guests.")
@json_option
def alias(as_json: bool, **options: object) -> None:
    """Count the verses under these names as the artist's own."""
    show_report(Client().run("Updating", "/v1/aliases", json=given(**options)), as_json)


def _describe_deletion(result: Json) -> str:
    retrained = f"\n{describe_training(result)}" if result["base"] or result["models"] else ""
    return f"{result['deleted']} was deleted, with their lyrics, uploads and models.{retrained}"


@artists.command("delete")
@click.argument("name", required=False)
@artist_option("The same as NAME.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.option("--minutes", type=float, help="The most time for each model that must be trained again.")
@json_option
def delete_artist(name: str | None, artist: str | None, yes: bool, minutes: float | None, as_json: bool) -> None:
    """Delete an artist's lyrics and models for good."""
    if not (name := name or artist):
        raise SixteenError("Name the artist to delete. `sixteen artists` lists them.")
    client = Client()
    [row] = client.json("GET", "/v1/artists", params={"artist": name})["artists"]
    name = row["artist"]
    if row["bases"]:
        notice(f"Base {row['bases'][-1]} learned from {name}. It will be replaced, and the models on it trained again.")
    if not yes:
        if not sys.stdin.isatty():
            raise SixteenError("Deleting an artist cannot be undone. Add --yes to go on.")
        click.confirm(inert(f"Delete {name}, with {counted(row['songs'], 'song')}?"), abort=True, err=True)
    query = given(artist=name, replace_base=bool(row["bases"]), minutes=minutes)
    show(result := client.run("Deleting", "/v1/artists", "DELETE", query), as_json, _describe_deletion)
    for text in result["notices"]:
        notice(text)


def _describe_songs(result: Json) -> str:
    columns = ("id", "title", "verses", "lines", "words")
    return table(columns, [[song[column] for column in columns] for song in result["songs"]])


@click.group(invoke_without_command=True)
@artist_option()
@json_option
@click.pass_context
def songs(context: click.Context, artist: str | None, as_json: bool) -> None:
    """List an artist's songs, or delete some."""
    if not context.invoked_subcommand:
        show(Client().json("GET", "/v1/titles", params=given(artist=artist)), as_json, _describe_songs)


@songs.command("delete")
@click.argument("titles", nargs=-1, required=True)
@artist_option()
@json_option
def delete_songs(titles: tuple[str, ...], artist: str | None, as_json: bool) -> None:
    """Take songs out of the catalogue, by title or id."""
    query = given(artist=artist, song=titles)
    show_report(Client().run("Deleting", "/v1/songs", "DELETE", query), as_json)
    notice("The model that serves keeps what it learned from them until `sixteen train`.")
