"""jobs."""

import json
from urllib.parse import quote

import click

from shared.store import Json
from sixteen.client import Client
from sixteen.output import json_option, notice, show, table


def _row(job: Json) -> list[str]:
    progress, error = job.get("progress"), job.get("error")
    note = f"{progress['share']:.0%} {progress['doing']}" if progress else error["message"] if error else ""
    return [job["id"], job["kind"], job["status"], job["created"][:19], note]


def _describe(jobs: list[Json]) -> str:
    return (
        table(("job", "kind", "status", "created (UTC)", ""), [_row(job) for job in jobs]) if jobs else "No jobs yet."
    )


def _describe_one(job: Json) -> str:
    return _describe([job]) + (
        f"\n\n{json.dumps(job['result'], indent=2, ensure_ascii=False)}" if job["result"] else ""
    )


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def jobs(context: click.Context, as_json: bool) -> None:
    """List the latest jobs, or show or cancel one."""
    if not context.invoked_subcommand:
        show(Client().json("GET", "/v1/jobs"), as_json, lambda result: _describe(result["jobs"]))


@jobs.command("show")
@click.argument("job")
@json_option
def show_job(job: str, as_json: bool) -> None:
    """Show a job, with its result."""
    show(Client().json("GET", f"/v1/jobs/{quote(job, safe='')}"), as_json, _describe_one)


@jobs.command()
@click.argument("job")
@json_option
def cancel(job: str, as_json: bool) -> None:
    """Cancel a job that has not ended."""
    ended = Client().json("DELETE", f"/v1/jobs/{quote(job, safe='')}")
    show(ended, as_json, lambda ended: _describe([ended]))
    if ended["status"] != "cancelled":
        notice("The job had already ended, so nothing was cancelled.")
