"""ingest, export and artists."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import click

from shared.store import Json
from sixteen.client import Client, given
from sixteen.output import counted, json_option, show, table
from sixteen.packing import pack

_MAX_SHOWN = 20  # dropped items


def upload(paths: Iterable[Path], artist: str | None) -> Json:
    with tempfile.TemporaryFile() as archive:
        pack(paths, archive)
        files = {"files": ("upload.zip", archive)}
        return Client().run("Ingesting", "/v1/uploads", data=given(artist=artist), files=files, timeout=600)


def _describe_ingest(report: Json) -> str:
    lines = []
    for row in report["artists"]:
        changes = ", ".join(
            f"{row[change]:,} {change}" for change in ("added", "corrected", "unchanged") if row[change]
        )
        size = ", ".join(counted(row[unit + "s"], unit) for unit in ("song", "verse", "line", "word"))
        lines.append(f"{row['artist']}: {changes}. Catalogue {row['version']} has {size}.")
    lines += [f"Dropped {item['source']}: {item['reason']}." for item in report["dropped"][:_MAX_SHOWN]]
    if report["dropped_count"] > _MAX_SHOWN:
        lines.append(f"Dropped {report['dropped_count'] - _MAX_SHOWN:,} more; --json lists them.")
    return "\n".join(lines)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--artist", help="Whose lyrics these are. Otherwise each song's artist field or folder decides.")
@json_option
def ingest(paths: tuple[Path, ...], artist: str | None, as_json: bool) -> None:
    """Add lyrics: text files, JSON Lines, folders, zip or gzip."""
    show(upload(paths, artist), as_json, _describe_ingest)


@click.command()
@click.option("--artist", help="Needed where there are several.")
@click.option("--json", is_flag=True, expose_value=False, help="Changes nothing: the output is always JSON Lines.")
def export(artist: str | None) -> None:
    """Print an artist's cleaned catalogue as JSON Lines."""
    click.echo(Client().request("GET", "/v1/songs", params=given(artist=artist)).content, nl=False)


def _describe_artists(result: Json) -> str:
    if not result["artists"]:
        return "There are no artists yet. Add one with `sixteen ingest PATH --artist NAME`."
    rows = [[row[field] for field in ("artist", "songs", "words", "version", "model")] for row in result["artists"]]
    return table(("artist", "songs", "words", "catalogue", "model"), rows)


@click.command()
@json_option
def artists(as_json: bool) -> None:
    """List the artists."""
    show(Client().json("GET", "/v1/artists"), as_json, _describe_artists)
