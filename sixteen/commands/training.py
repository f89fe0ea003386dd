"""train and models."""

import math

import click

from shared.errors import SixteenError
from shared.options import ARTIST_MINUTES, BASE_MINUTES, ENGINES
from shared.store import Json
from sixteen.client import Client, given
from sixteen.commands import serving
from sixteen.commands.controls import artist_option
from sixteen.output import json_option, notice, show, table

_STOPPED = {"time": "its time ran out", "epochs": "its last pass", "converged": "it stopped improving"}


def _perplexity(manifest: Json) -> int:
    return round(math.exp(manifest["training"]["validation_loss"]))


def _summary(manifest: Json) -> str:
    run = manifest["training"]
    return (
        f"trained for {run['seconds']:.0f} s on the {'GPU' if run['device'] == 'cuda' else 'CPU'}, "
        f"until {_STOPPED[run['stopped']]}. Validation perplexity {_perplexity(manifest)}."
    )


def describe_training(result: Json) -> str:
    lines = [f"Base {result['base']['version']} {_summary(result['base'])}"] if result["base"] else []
    held = {verdict["artist"] for verdict in result.get("verdicts", ()) if not verdict["passed"]}
    lines += [
        f"{model['artist']}: model {model['version']} {_summary(model)}" + " Held back." * (model["artist"] in held)
        for model in result["models"]
    ]
    lines += [f"{one['artist']}: model {one['model']} can now use {one['engine']}." for one in result.get("added", ())]
    return "\n".join(lines) or ("No model was trained." if result.get("failures") else "Every model is up to date.")


@click.command()
@artist_option("Adapt the current base to this artist.")
@click.option("--base", is_flag=True, help="Train a new base on all the catalogues together.")
@click.option(
    "--minutes",
    type=float,
    help=f"The most time for each model.  [default: {ARTIST_MINUTES}, or {BASE_MINUTES} for a base]",
)
@click.option("--engine", help=f"{', '.join(ENGINES)}.  [default: {ENGINES[0]}]")
@click.option(
    "--weight-noise",
    type=float,
    help="For lstm-free: the standard deviation of noise added to the weights.  [default: as before, or 0]",
)
@json_option
def train(as_json: bool, **options: object) -> None:
    """Train one artist, a base, or else every artist that changed."""
    result = Client().run("Training", "/v1/trainings", json=given(**options))
    show(result, as_json, describe_training)
    for text in result["notices"]:
        notice(text)
    if result.get("failures"):
        raise SixteenError(" ".join(result["failures"]))


def _standing(model: Json) -> str:
    return "yes" if model["promoted"] else "held back" * bool(model["verdict"] and not model["verdict"]["passed"])


def _describe_models(result: Json) -> str:
    if not result["bases"]:
        return "There are no models yet. `sixteen train` makes them."
    bases = [
        (
            base["version"],
            "shipped" if base["shipped"] else len(base["catalogues"]),
            _perplexity(base),
            base["created"][:19],
        )
        for base in result["bases"]
    ]
    models = [
        (m["artist"], m["version"], m["base"], m["catalogue"], _perplexity(m), m["created"][:19], _standing(m))
        for m in result["models"]
    ]
    return "\n\n".join(
        [
            table(("base", "catalogues", "perplexity", "created (UTC)"), bases),
            table(("artist", "model", "base", "catalogue", "perplexity", "created (UTC)", "serving"), models),
        ]
    )


@click.group(commands=serving.OF_MODELS, invoke_without_command=True)
@artist_option("Only this artist's.")
@json_option
@click.pass_context
def models(context: click.Context, artist: str | None, as_json: bool) -> None:
    """List the bases and artist models, promote one, or roll back."""
    if not context.invoked_subcommand:
        show(Client().json("GET", "/v1/models", params=given(artist=artist)), as_json, _describe_models)
