"""Builds the dashboards in deploy/grafana/dashboards with Grafana's own SDK.

python -m scripts.build_dashboards
"""

import itertools
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from grafana_foundation_sdk.builders import dashboard, prometheus, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.dashboard import DataSourceRef, VariableOption, VariableRefresh

FOLDER = Path(__file__).parents[1] / "deploy" / "grafana" / "dashboards"
_SOURCE = DataSourceRef(type_val="prometheus", uid="prometheus")
_ARTIST = '{artist=~"$artist"}'
_EACH = "{{artist}}, {{engine}}"


class Chart(NamedTuple):
    title: str
    description: str
    unit: str
    queries: dict[str, str]  # by legend


def _rate(series: str, by: str) -> str:
    return f"sum by ({by}) (rate({series}[$__rate_interval]))"


def _mean(histogram: str) -> str:
    return " / ".join(_rate(f"sixteen_{histogram}_{part}{_ARTIST}", "artist, engine") for part in ("sum", "count"))


def _quantiles(buckets: str, by: str) -> dict[str, str]:
    rate = _rate(buckets, f"le, {by}")
    return {f"{{{{{by}}}}} p{share}": f"histogram_quantile(0.{share}, {rate})" for share in (50, 99)}


def _against_own(score: str) -> dict[str, str]:
    return {_EACH: _mean(score), "{{artist}}, their own": f"max by (artist) (sixteen_artist_{score}{_ARTIST})"}


_VERSES = _rate(f"sixteen_longest_copy_words_count{_ARTIST}", "artist, engine")
_WITHIN = _rate('sixteen_longest_copy_words_bucket{artist=~"$artist",le=~"6(.0)?"}', "artist, engine")
QUALITY = [
    Chart("Novelty", "One minus the similarity to the artist's nearest verse.", "none", _against_own("novelty")),
    Chart("Rhyme density", "Rhymed syllables over syllables.", "none", _against_own("rhyme_density")),
    Chart("Longest copied run", "In words, the mean over verses.", "none", {_EACH: _mean("longest_copy_words")}),
    Chart(
        "Verses that copy over 6 words",
        "Only where --max-copy or the user's own words allow it.",
        "percentunit",
        {_EACH: f"1 - {_WITHIN} / {_VERSES}"},
    ),
    Chart("Verses scored", "By artist and engine.", "ops", {_EACH: _VERSES}),
    Chart(
        "Model age",
        "Since the serving model was trained.",
        "s",
        {"{{artist}}": f"max by (artist) (sixteen_model_age_seconds{_ARTIST})"},
    ),
    Chart(
        "Gate verdicts",
        "So far. `sixteen models history` has the reasons.",
        "none",
        {"{{verdict}}": "max by (verdict) (sixteen_gate_verdicts)"},
    ),
    Chart(
        "Models held back",
        "1 where the gate held back the artist's newest model.",
        "none",
        {"{{artist}}": f"max by (artist) (sixteen_model_held{_ARTIST})"},
    ),
]
OPERATIONS = [
    Chart(
        "Request latency",
        "At the gateway, with any wait for the job.",
        "s",
        _quantiles('sixteen_request_seconds_bucket{endpoint!~"health.*"}', "endpoint"),
    ),
    Chart("Requests", "By status.", "reqps", {"{{status}}": _rate("sixteen_request_seconds_count", "status")}),
    Chart("Task time", "In the workers.", "s", _quantiles("sixteen_task_seconds_bucket", "task")),
    Chart("Wait in the queue", "Before a worker began.", "s", _quantiles("sixteen_task_wait_seconds_bucket", "task")),
    Chart("Queue depth", "Jobs that wait.", "none", {"{{queue}}": "max by (queue) (sixteen_queue_depth)"}),
    Chart(
        "Oldest in the queue", "Its wait so far.", "s", {"{{queue}}": "max by (queue) (sixteen_queue_oldest_seconds)"}
    ),
    Chart(
        "Jobs ended",
        "By kind.",
        "ops",
        {"{{kind}}": 'max by (kind) (rate(sixteen_jobs_total{outcome="done"}[$__rate_interval]))'},
    ),
    Chart(
        "Failures",
        "Refused: the request could not be met. Rescued: a worker or a message was lost, and the job was not.",
        "ops",
        {
            "{{kind}} {{outcome}}": "max by (kind, outcome) "
            '(rate(sixteen_jobs_total{outcome=~"failed|refused"}[$__rate_interval]))',
            "{{queue}} rescued": _rate("sixteen_jobs_rescued_total", "queue"),
        },
    ),
    Chart(
        "Training progress",
        "Of the running job.",
        "percentunit",
        {"{{task}}": 'max by (task) (sixteen_task_progress{task=~"trainer.*"})'},
    ),
    Chart(
        "Scheduled retraining failed",
        "1 if the last run did. `sixteen schedule` says why.",
        "none",
        {"failed": "max(sixteen_retraining_failed)"},
    ),
    Chart(
        "Execution provider",
        "Generators, by what ONNX Runtime really runs on.",
        "none",
        {"{{provider}}": "sum by (provider) (sixteen_execution_provider)"},
    ),
    Chart("Services up", "Processes that answer.", "none", {"{{service}}": 'sum by (service) (up{job="sixteen"})'}),
    Chart(
        "Memory",
        "Resident.",
        "bytes",
        {
            "{{service}}": 'sum by (service) (process_resident_memory_bytes{job="sixteen"})',
            "broker": "max(sixteen_broker_memory_bytes)",
        },
    ),
    Chart("Free disk", "On the scheduler's host.", "bytes", {"free": "min(sixteen_disk_free_bytes)"}),
]


def _dashboard(name: str, charts: list[Chart]) -> dashboard.Dashboard:
    board = dashboard.Dashboard(f"Sixteen: {name}").uid(f"sixteen-{name}").tags(["sixteen"])
    for number, chart in zip(itertools.count(1), charts):
        panel = timeseries.Panel().id(number).title(chart.title).description(chart.description).unit(chart.unit)
        for letter, (legend, query) in zip(ascii_uppercase, chart.queries.items(), strict=False):
            panel.with_target(prometheus.Dataquery().ref_id(letter).expr(query).legend_format(legend))
        board.with_panel(panel.datasource(_SOURCE).span(12).height(8).min(0))
    return board.time("now-6h", "now").refresh("30s")


def dashboards() -> dict[str, str]:
    """By file name."""
    artists = (
        dashboard.QueryVariable("artist").datasource(_SOURCE).query("label_values(sixteen_model_age_seconds, artist)")
    )
    artists.multi(True).include_all(True).all_value(".*").current(VariableOption(text="All", value="$__all"))
    boards = {
        "quality": _dashboard("quality", QUALITY).with_variable(artists.refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)),
        "operations": _dashboard("operations", OPERATIONS),
    }
    encoder = JSONEncoder(sort_keys=True, indent=2)
    return {f"{name}.json": encoder.encode(board.build()) + "\n" for name, board in boards.items()}


if __name__ == "__main__":
    for file, text in dashboards().items():
        (FOLDER / file).write_text(text)
