"""up, down and status."""

import click

from shared.store import Json
from sixteen.output import json_option, show, table
from sixteen.stack import control


def _describe(status: Json) -> str:
    if not status["running"]:
        return str(status["problem"])
    rows = [(name, service["pid"], service["metrics_url"]) for name, service in status["services"].items()]
    headline = status["problem"] or (f"Sixteen is ready at {status['url']}." if status["url"] else "The workers run.")
    return f"{headline}\nData and logs are in {status['home']}.\n\n{table(('service', 'pid', 'metrics'), rows)}"


@click.command()
@json_option
def up(as_json: bool) -> None:
    """Start the local stack, and wait until it is ready."""
    control.refuse_other_settings()
    control.up()
    show(control.status(), as_json, _describe)


@click.command()
@json_option
def down(as_json: bool) -> None:
    """Stop the local stack. Unfinished jobs go on at the next start."""
    show(
        {"stopped": control.down()}, as_json, lambda result: "Stopped." if result["stopped"] else "Nothing was running."
    )


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the local stack's services."""
    show(control.status(), as_json, _describe)
