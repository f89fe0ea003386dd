"""write."""

import click

from shared.language import LANGUAGES
from shared.options import WriteOptions
from shared.store import Json
from sixteen.client import Client, given
from sixteen.output import counted, json_option, show

_DEFAULT = WriteOptions()


def _describe_verse(verse: Json) -> str:
    scores = verse["scores"]
    footer = (
        f"rhyme density {scores['rhyme_density']:.2f} | novelty {scores['novelty']:.2f} | "
        f"max similarity {scores['max_similarity']:.2f} | longest copy {counted(scores['longest_copy'], 'word')} | "
        f"seed {verse['seed']}"
    )
    return "\n".join([*verse["lines"], "", footer])


def describe_verses(result: Json) -> str:
    return "\n\n\n".join(map(_describe_verse, result["verses"]))


@click.command()
@click.option("--artist", help="Whose voice. Needed where there are several.")
@click.option("--engine", help=f"[default: {_DEFAULT.engine}]")
@click.option("--lines", type=int, help=f"Lines in each verse.  [default: {_DEFAULT.lines}]")
@click.option("--count", type=int, help=f"How many verses.  [default: {_DEFAULT.count}]")
@click.option("--scheme", help="A rhyme scheme such as ABAB, repeated to fill the verse.  [default: the artist's]")
@click.option("--syllables", type=int, help="In every line.  [default: the artist's]")
@click.option("--rhyme-depth", type=int, help="The syllables that each end rhyme spans.  [default: the artist's]")
@click.option("--seed", type=int, help="Gives the same verse again.  [default: random]")
@click.option("--temperature", type=float, help=f"From 0.1 (safe) to 2 (wild).  [default: {_DEFAULT.temperature}]")
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help=f"explicit allows swearing; uncensored allows slurs too.  [default: {_DEFAULT.language}]",
)
@click.option("--max-copy", metavar="N|off", help=f"The most words in a row to copy.  [default: {_DEFAULT.max_copy}]")
@json_option
def write(as_json: bool, max_copy: str | None, **options: object) -> None:
    """Write verses in an artist's voice, and score them."""
    limit = int(max_copy) if max_copy and max_copy.isdecimal() else max_copy
    show(Client().run("Writing", "/v1/verses", json=given(max_copy=limit, **options)), as_json, describe_verses)


COMMANDS = [write]
