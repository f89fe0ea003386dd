"""write, next and rewrite."""

import itertools
import re
from typing import IO

import click

from shared.options import ORDER, WRITE_ENGINES, NextOptions
from shared.store import Json
from shared.structure import HOOK, USUAL_LINES, VERSE
from sixteen.client import Client, given
from sixteen.commands.controls import steering_options
from sixteen.files import read_text
from sixteen.output import counted, json_option, notice, show

_RANGE = re.compile(r"\s*([0-9]{1,4})\s*(?:[-–]\s*([0-9]{1,4})\s*)?")


def _footer(verses: list[Json]) -> str:
    """For a song, its verses' means and its longest copy."""
    scores = [verse["scores"] for verse in verses if verse.get("kind") == VERSE] or [verses[0]["scores"]]
    density, novelty = (sum(one[name] for one in scores) / len(scores) for name in ("rhyme_density", "novelty"))
    longest = counted(max(verse["scores"]["longest_copy"] for verse in verses), "word")
    return (
        f"rhyme density {density:.2f} | novelty {novelty:.2f} | max similarity {1 - novelty:.2f} | "
        f"longest copy {longest} | seed {verses[0]['seed']}"
    )


def _describe_song(parts: list[Json]) -> str:
    headers = [[f"[{part['kind'].title()}]"] if len(parts) > 1 else [] for part in parts]
    texts = ["\n".join(header + part["lines"]) for header, part in zip(headers, parts, strict=True)]
    return "\n\n".join([*texts, _footer(parts)])


def describe_verses(result: Json) -> str:
    songs = itertools.groupby(result["verses"], lambda verse: verse["seed"])
    return "\n\n\n".join(_describe_song(list(parts)) for _, parts in songs)


@click.command()
@click.option(
    "--lines", type=int, help=f"In each verse.  [default: {USUAL_LINES[VERSE]}, or {USUAL_LINES[HOOK]} for a hook]"
)
@click.option("--count", type=int, help="How many verses or songs.  [default: 1]")
@click.option("--structure", help="A whole song, such as verse,hook,verse:8,hook.")
@click.option("--hook", is_flag=True, help="A hook, not a verse.")
@click.option("--first-line", help="Your own first line.")
@steering_options
@click.option("--engine", help=f"{', '.join(WRITE_ENGINES)}.  [default: {WRITE_ENGINES[0]}]")
@click.option("--order", type=int, help=f"The n of the engine ngram.  [default: {ORDER}]")
@json_option
def write(as_json: bool, hook: bool, structure: str | None, **options: object) -> None:
    """Write and score verses, hooks or songs in an artist's voice."""
    if hook and structure is not None:
        raise click.UsageError("Give --hook or --structure, not both.")
    request = given(structure=HOOK if hook else structure, **options)
    show(Client().run("Writing", "/v1/verses", json=request), as_json, describe_verses)


@click.command("next")
@click.argument("draft", type=click.File("rb"), required=False)
@click.option(
    "--after", multiple=True, metavar="LINE", help="A line that comes before, in place of a DRAFT or after it."
)
@click.option("--begin", help="The first words of the line, to be finished.")
@click.option("--count", type=int, help=f"How many suggestions.  [default: {NextOptions.count}]")
@steering_options
@json_option
def next_line(draft: IO[bytes] | None, after: tuple[str, ...], as_json: bool, **options: object) -> None:
    """Suggest next lines for a DRAFT, best first. It may be - for standard input."""
    text = "\n".join(filter(None, [read_text(draft).rstrip() if draft else "", *after]))
    result = Client().run("Writing", "/v1/lines", json=given(draft=text, **options))
    show(result, as_json, lambda result: "\n".join(one["lines"][0] for one in result["suggestions"]))


def _numbers(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    numbers: list[int] = []
    for text in ",".join(texts).split(","):
        if not (match := _RANGE.fullmatch(text)) or int(match[1]) > int(match[2] or match[1]):
            raise click.BadParameter(f"{text!r} is neither a line's number nor a range such as 5-8.")
        numbers += range(int(match[1]), int(match[2] or match[1]) + 1)
    return numbers


@click.command()
@click.argument("draft", type=click.File("rb"))
@click.option(
    "--line", required=True, multiple=True, callback=_numbers, help="Such as 3, or 3,5-8, as an editor counts."
)
@click.option("--count", type=int, help="How many versions.  [default: 1]")
@steering_options
@json_option
def rewrite(draft: IO[bytes], as_json: bool, **options: object) -> None:
    """Print a DRAFT with some of its lines written anew.

    DRAFT may be - for standard input.
    """
    result = Client().run("Writing", "/v1/rewrites", json=given(draft=read_text(draft), **options))
    show(result, as_json, lambda result: "\n\n\n".join("\n".join(verse["lines"]) for verse in result["verses"]))
    for verse in [] if as_json else result["verses"]:
        notice(_footer([verse]))
