"""respond and battle."""

import contextlib
import itertools
import sys
from collections.abc import Iterator
from typing import IO

import click

from shared.errors import SixteenError, UnavailableError
from shared.options import RESPONSE_ENGINES
from shared.store import Json
from shared.text import split_lines
from sixteen.client import Client, given
from sixteen.commands.controls import voice_options
from sixteen.files import read_text
from sixteen.output import inert, json_option, notice, show

_REMEMBERED = 500  # lines of a battle

_engine_option = click.option("--engine", help=f"{', '.join(RESPONSE_ENGINES)}.  [default: {RESPONSE_ENGINES[0]}]")
_lines_option = click.option("--lines", type=int, help="In each answer.  [default: 1]")


def _explained(response: Json) -> str:
    scores = response["scores"]
    links = ", ".join(" > ".join(link["words"]) for link in response["alignment"])
    summary = (
        f"merit {response['merit']:.1f} | rhyme density {scores['rhyme_density']:.2f} | novelty {scores['novelty']:.2f}"
    )
    return f"\n    {summary} | seed {response['seed']}\n    {links}"


def _describe(responses: list[Json], quoted: bool, explain: bool) -> str:
    apart = "\n" * (1 + any(len(response["lines"]) > 1 for response in responses))
    return "\n\n".join(
        f"> {challenge}\n" * quoted + apart.join("\n".join(one["lines"]) + _explained(one) * explain for one in answers)
        for challenge, answers in itertools.groupby(responses, lambda response: response["challenge"])
    )


@click.command()
@click.argument("line", nargs=-1)
@click.option("--file", type=click.File("rb"), help="Answer each line of this file. It may be - for standard input.")
@click.option("--count", type=int, help="How many answers to each, best first.  [default: 1]")
@_lines_option
@click.option("--explain", is_flag=True, help="Show each answer's scores, and which word answers which.")
@voice_options
@_engine_option
@json_option
def respond(line: tuple[str, ...], file: IO[bytes] | None, explain: bool, as_json: bool, **options: object) -> None:
    """Answer a LINE with one that rhymes."""
    if bool(line) == bool(file):
        raise SixteenError('Give either a line to answer, as in `sixteen respond "your line"`, or --file.')
    challenges = [text for text in split_lines(read_text(file)) if text.strip()] if file else [" ".join(line)]
    result = Client().run("Answering", "/v1/responses", json=given(challenge=challenges, **options))
    show(result, as_json, lambda result: _describe(result["responses"], bool(file), explain))
    for text in result["notices"]:
        notice(text)


def _turns() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from filter(str.strip, split_lines(read_text(sys.stdin.buffer)))
        return
    import readline  # noqa: F401  With it, input() can edit a line and recall earlier ones.

    notice("Your line first. An empty line or Ctrl-D ends the battle.")
    with contextlib.suppress(EOFError):
        while text := input("> ").strip():
            yield text


@click.command()
@_lines_option
@voice_options
@_engine_option
def battle(**options: object) -> None:
    """Trade lines with an artist. Sixteen remembers the exchange, and does not repeat itself."""
    client, history = Client(), list[str]()
    client.json("GET", "/v1/preferences", params=given(artist=options["artist"]))  # an unknown artist is refused now
    for text in _turns():
        request = given(challenge=text, history=history[-_REMEMBERED:], **options)
        try:
            [response] = client.run("Answering", "/v1/responses", json=request)["responses"]
        except UnavailableError:
            raise
        except SixteenError as error:
            if not sys.stdin.isatty():
                raise
            notice(str(error))
        else:
            click.secho(inert("\n".join(response["lines"])), bold=True)
            history += [text, *response["lines"]]
