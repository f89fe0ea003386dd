"""Jobs."""

from flask_smorest import Blueprint

from services.gateway import access, schemas, waiting
from shared import broker
from shared.store import Json

blueprint = Blueprint("jobs", __name__, url_prefix="/v1/jobs", description=__doc__)


def _allowed(job: str) -> Json:
    """A job needs the token that making it would."""
    record = broker.jobs().get(job)
    if record["admin"] is not False:
        access.require_admin()
    return record


@blueprint.route("")
@blueprint.arguments(schemas.ListQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.JobList)
def list_jobs(limit: int) -> Json:
    """List the latest jobs, newest first."""
    access.require_admin()
    return {"jobs": broker.jobs().latest(limit)}


@blueprint.route("/<job>")
@blueprint.arguments(schemas.WaitQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.Job)
def get_job(job: str, wait: float) -> Json:
    """Get a job, and its result once it is done."""
    record = _allowed(job)
    return record if record["ended"] or not wait else waiting.await_job(job, wait)


@blueprint.route("/<job>", methods=["DELETE"])
@blueprint.response(200, schemas.Job)
def cancel_job(job: str) -> Json:
    """Cancel a job. One that has ended stays as it is."""
    _allowed(job)
    broker.jobs().cancel(job)
    return broker.jobs().get(job)
