"""The options that several commands have in common."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import click

from shared.language import LANGUAGES
from shared.options import Controls

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    return lambda command: functools.reduce(lambda decorated, option: option(decorated), reversed(options), command)


def _or_the_groups(context: click.Context, option: click.Parameter, artist: str | None) -> str | None:
    return artist if artist is not None or not context.parent else context.parent.params.get("artist")


def artist_option(explained: str = "Needed where there are several.") -> Callable[[_Command], _Command]:
    """It may also come before a subcommand, as in `sixteen songs --artist NAME delete TITLE`."""
    return click.option("--artist", callback=_or_the_groups, help=explained)


def language_option(default: str) -> Callable[[_Command], _Command]:
    explained = f"explicit allows swearing; uncensored allows slurs too.  [default: {default}]"
    return click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False), help=explained)


def _limit(context: click.Context, option: click.Parameter, text: str | None) -> int | str | None:
    return int(text) if text and text.isdecimal() else text


def voice_options(command: _Command) -> _Command:
    return _together(
        artist_option("Whose voice. Needed where there are several."),
        click.option("--syllables", type=int, help="In every line written.  [default: the artist's, or your lines']"),
        click.option(
            "--rhyme-depth", type=int, help="The syllables that each end rhyme spans.  [default: the artist's]"
        ),
        click.option("--ban", multiple=True, metavar="WORDS", help="Words or phrases to avoid, parted by commas."),
        language_option("the artist's saved one, or clean"),
        click.option(
            "--max-copy",
            metavar="N|off",
            callback=_limit,
            help=f"The most words in a row to copy.  [default: {Controls.max_copy}]",
        ),
        click.option("--seed", type=int, help="Gives the same words again.  [default: random]"),
        click.option(
            "--temperature", type=float, help=f"From 0.1 (safe) to 2 (wild).  [default: {Controls.temperature}]"
        ),
    )(command)


def steering_options(command: _Command) -> _Command:
    return _together(
        click.option("--topic", help="A word, several, or a sentence."),
        click.option("--include", multiple=True, metavar="PHRASE", help="Words that must appear. It may be repeated."),
        click.option("--end-word", help="What the last line written must end on."),
        click.option(
            "--scheme", help="A rhyme scheme such as ABAB, repeated.  [default: the artist's, unless there is a draft]"
        ),
        voice_options,
    )(command)
