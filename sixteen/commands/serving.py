"""models promote, rollback and history, and schedule."""

import click

from shared.catalogues import command
from shared.errors import SixteenError
from shared.store import Json
from sixteen.client import Client, given
from sixteen.commands.controls import artist_option
from sixteen.output import counted, json_option, show, table


def _serve(artist: str | None, model: int, as_json: bool) -> None:
    result = Client().json("PUT", "/v1/serving", json=given(artist=artist, model=model))
    show(result, as_json, lambda now: f"{now['artist']}: model {now['model']} serves.")


@click.command()
@click.argument("model", type=int)
@artist_option()
@json_option
def promote(model: int, artist: str | None, as_json: bool) -> None:
    """Make a model serve, whatever the gate said of it."""
    _serve(artist, model, as_json)


@click.command()
@artist_option()
@json_option
def rollback(artist: str | None, as_json: bool) -> None:
    """Go back to the model that served before this one."""
    now = Client().json("GET", "/v1/serving", params=given(artist=artist))
    if not now["previous"]:
        raise SixteenError(
            f"No earlier model of {now['artist']!r} has served and is still kept. "
            f"{command('models promote N', now['artist'])} chooses any that is."
        )
    _serve(now["artist"], now["previous"], as_json)


def _describe_history(result: Json) -> str:
    events = [(p["created"], p["model"], "promoted", f"by the {p['by']}") for p in result["promotions"]]
    events += [
        (v["created"], v["model"], "passed" if v["passed"] else "held back", " ".join(v["reasons"]))
        for v in result["verdicts"]
    ]
    rows = [(created[:19], *rest) for created, *rest in sorted(events)]
    return table(("when (UTC)", "model", "was", ""), rows) if rows else f"{result['artist']} has no model yet."


@click.command()
@artist_option()
@json_option
def history(artist: str | None, as_json: bool) -> None:
    """Show the gate's verdicts and every promotion."""
    show(Client().json("GET", "/v1/serving", params=given(artist=artist)), as_json, _describe_history)


def _run(run: Json) -> list[str]:
    outcome = run["outcome"]
    note = outcome and (" ".join(outcome["problems"]) or f"{counted(outcome['models'], 'model')} trained")
    return [run["started"][:19], run["job"], outcome["status"] if outcome else "under way", note or ""]


def _describe_schedule(result: Json) -> str:
    headline = f"Retraining runs at {result['cron']!r}. The next is due at {result['next']}."
    if not result["next"]:
        headline = "SIXTEEN_SCHEDULE is off." if result["cron"] else "No scheduler is running."
    runs = table(("started (UTC)", "job", "status", ""), list(map(_run, result["runs"])))
    return f"{headline}\n\n{runs}" if result["runs"] else headline


@click.command()
@json_option
def schedule(as_json: bool) -> None:
    """Show when retraining is next due, and how the last runs went."""
    show(Client().json("GET", "/v1/schedule"), as_json, _describe_schedule)


OF_MODELS = [promote, rollback, history]
