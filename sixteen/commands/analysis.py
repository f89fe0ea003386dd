"""analyze, profile, rhymes and pronounce."""

import json
import os
import shutil
import textwrap
from typing import IO
from urllib.parse import quote

import click

from shared.options import MIN_COPY, RHYME_KINDS, RHYME_LIMIT
from shared.store import Json
from sixteen import annotation
from sixteen.client import Client, given
from sixteen.commands.controls import artist_option, language_option
from sixteen.files import read_text
from sixteen.output import counted, json_option, notice, show, table


@click.command()
@click.argument("file", type=click.File("rb"))
@artist_option("Compare with this artist's style, and look for words copied from their songs.")
@click.option("--min-copy", type=int, help=f"The shortest copied run to mark, in words.  [default: {MIN_COPY}]")
@json_option
def analyze(file: IO[bytes], as_json: bool, **options: object) -> None:
    """Show how a text rhymes, and how original it is. FILE may be - for standard input."""
    text = read_text(file)
    result = Client().run("Analyzing", "/v1/analyses", json=given(text=text, **options), timeout=120)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    else:
        verses = [annotation.annotate(verse, result["profile"]) for verse in result["verses"]]
        legend = annotation.LEGEND + annotation.COPY_LEGEND * bool(result["profile"])
        ending = f"{legend}\n{result['verses'][0]['scores']['signature']}"
        click.echo("\n\n\n".join([*verses, ending]), color=False if os.environ.get("NO_COLOR") else None)
    for text in result["notices"]:
        notice(text)


def _describe_profile(result: Json) -> str:
    rows = [(name, f"{value['mean']:.2f}", f"{value['spread']:.2f}") for name, value in result["features"].items()]
    heading = f"The style of {result['artist']}, from {counted(result['verses'], 'verse')}."
    return f"{heading}\n\n{table(('feature', 'mean', 'spread'), rows)}\n\n{result['signature']}"


@click.command()
@artist_option()
@json_option
def profile(artist: str | None, as_json: bool) -> None:
    """Show how an artist rhymes."""
    show(Client().run("Measuring", "/v1/profiles", json=given(artist=artist)), as_json, _describe_profile)


def _describe_rhymes(result: Json) -> str:
    width, blocks = min(100, shutil.get_terminal_size().columns), []
    for kind in RHYME_KINDS:
        texts = [
            rhyme["text"].replace(" ", "\xa0") + "*" * rhyme["own"]
            for rhyme in result["rhymes"]
            if rhyme["kind"] == kind
        ]
        if texts:
            listing = textwrap.fill(", ".join(texts), width, initial_indent="  ", subsequent_indent="  ")
            blocks.append(f"{kind}\n{listing}".replace("\xa0", " "))
    if any(rhyme["own"] for rhyme in result["rhymes"]):
        blocks.append("* in the artist's own songs")
    return "\n\n".join(blocks) or "No rhymes were found."


@click.command()
@click.argument("phrase", nargs=-1, required=True)
@artist_option("Put this artist's own words first.")
@click.option("--limit", type=int, help=f"The most of each kind.  [default: {RHYME_LIMIT}]")
@language_option("the saved one of --artist, or clean")
@json_option
def rhymes(phrase: tuple[str, ...], as_json: bool, **options: object) -> None:
    """Find rhymes for a word or a phrase.

    They are perfect, slant or of several words.
    """
    request = given(phrase=" ".join(phrase), **options)
    show(Client().run("Rhyming", "/v1/rhymes", json=request), as_json, _describe_rhymes)


def _describe_sounds(entry: Json) -> str:
    return f"{entry['word']}: {', or '.join(entry['sounds']) or 'no sound'}{' (yours)' * entry['own']}"


def _describe_own(result: Json) -> str:
    return "\n".join(map(_describe_sounds, result["pronunciations"])) or "You have added no pronunciations."


@click.command()
@click.argument("word", required=False)
@click.argument("sound", nargs=-1)
@click.option("--forget", is_flag=True, help="Go back to Sixteen's own pronunciation.")
@json_option
def pronounce(word: str | None, sound: tuple[str, ...], forget: bool, as_json: bool) -> None:
    """Show how WORD is said, or say how it sounds. Without WORD, list those that you have added.

    SOUND is words that sound the same (sixteen pronounce Nguyen win), or ARPAbet in capitals (W IH1 N).
    Commas part several ways of saying it.
    """
    if forget and (sound or not word):
        raise click.UsageError("--forget takes one word, and no sound.")
    if not word:
        show(Client().json("GET", "/v1/pronunciations"), as_json, _describe_own)
        return
    method = "PUT" if sound else "DELETE" if forget else "GET"
    body = {"sounds": " ".join(sound).strip(", ").split(",")} if sound else None
    show(Client().json(method, f"/v1/pronunciations/{quote(word, safe='')}", json=body), as_json, _describe_sounds)
