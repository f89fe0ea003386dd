"""ingest and export."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import click

from shared.catalogues import command
from shared.options import DISFLUENCIES, SELECTIONS
from shared.store import Json
from sixteen.client import Client, given
from sixteen.commands.controls import artist_option
from sixteen.output import counted, json_option, notice, show
from sixteen.packing import pack

_MAX_SHOWN = 20  # dropped items
_MAX_NAMES = 6
_KINDS = {"guests": "by guests", "repeats": "repeated", "skits": "of skits", "notes": "of headers and notes"}


def upload(paths: Iterable[Path], artist: str | None) -> Json:
    with tempfile.TemporaryFile() as archive:
        pack(paths, archive)
        files = {"files": ("upload.zip", archive)}
        return Client().run("Ingesting", "/v1/uploads", data=given(artist=artist), files=files, timeout=600)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MAX_NAMES]) + f" and {len(names) - _MAX_NAMES:,} more" * (len(names) > _MAX_NAMES)


def _describe_artist(row: Json) -> list[str]:
    changes = ", ".join(f"{row[kind]:,} {kind}" for kind in ("added", "corrected", "unchanged", "deleted") if row[kind])
    size = ", ".join(counted(row[unit + "s"], unit) for unit in ("song", "verse", "line", "word"))
    lines = [f"{row['artist']}: {changes}{'. ' * bool(changes)}Catalogue {row['version']} has {size}."]
    if row["counted"]:
        lines.append(f"  Counted as theirs: {_some(row['counted'])}.")
    if guests := [f"{guest} ({counted(size, 'line')})" for guest, size in row["left_out"].items()]:
        lines.append(f"  Guests left out: {_some(guests)}.")
    return lines


def _describe(report: Json) -> str:
    lines = [line for row in report["artists"] for line in _describe_artist(row)]
    if cuts := [f"{counted(size, 'line')} {_KINDS[kind]}" for kind, size in report["trimmed_lines"].items()]:
        lines.append(f"Left out of the songs kept: {', '.join(cuts)}. --json gives each file's.")
    lines += [f"Dropped {item['source']}: {item['reason']}." for item in report["dropped"][:_MAX_SHOWN]]
    if report["dropped_count"] > _MAX_SHOWN:
        lines.append(f"Dropped {report['dropped_count'] - _MAX_SHOWN:,} more; --json lists them.")
    return "\n".join(lines)


def show_report(report: Json, as_json: bool) -> None:
    show(report, as_json, _describe)
    for text in report["notices"][:_MAX_SHOWN]:
        notice(text)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@artist_option("Whose lyrics these are. Otherwise each song's artist field or folder decides.")
@json_option
def ingest(paths: tuple[Path, ...], artist: str | None, as_json: bool) -> None:
    """Add lyrics from files, folders and archives.

    They may be notes, documents, tables, JSON, saved pages or LRC.
    """
    show_report(report := upload(paths, artist), as_json)
    if row := next((row for row in report["artists"] if row["left_out"]), None):
        notice(
            f"If a guest is really the artist, {command('artists alias NAME', row['artist'])} reclaims their verses."
        )


@click.command()
@artist_option()
@click.option("--pairs", is_flag=True, help="Print the rhyming pairs of lines instead of the songs.")
@click.option("--selection", type=click.Choice(SELECTIONS), help=f"How pairs are chosen.  [default: {SELECTIONS[0]}]")
@click.option(
    "--disfluency", type=click.Choice(DISFLUENCIES), help=f"For repeated words.  [default: {DISFLUENCIES[0]}]"
)
@click.option("--json", is_flag=True, expose_value=False, help="Changes nothing: the output is always JSON Lines.")
def export(artist: str | None, pairs: bool, **options: str | None) -> None:
    """Print a cleaned catalogue, or its pairs, as JSON Lines."""
    path = "/v1/pairs" if pairs or given(**options) else "/v1/songs"
    click.echo(Client().request("GET", path, params=given(artist=artist, **options), timeout=600).content, nl=False)
