"""The schedule of retraining, and its log in the store."""

from datetime import UTC, datetime, tzinfo

from cronsim import CronSim, CronSimError

from shared.errors import SixteenError
from shared.store import Json, Store

OFF = "off"
LOG = "schedule"
STATE = "sixteen:schedule"  # in Redis: what the scheduler last said of itself


def next_run(cron: str, after: datetime, zone: tzinfo = UTC) -> datetime | None:
    if cron == OFF:
        return None
    try:
        return next(CronSim(cron, after.astimezone(zone)))
    except (CronSimError, StopIteration) as error:
        raise SixteenError(
            f"SIXTEEN_SCHEDULE is {cron!r}. Set it to a cron expression, such as '0 3 * * *', or to {OFF}."
        ) from error


def entry(store: Store, number: int) -> Json:
    """`started`, the run's `job` if there was one, and its `outcome` once that is known."""
    outcome = f"{LOG}/{number}/outcome"
    return store.manifest(f"{LOG}/{number}") | {"outcome": store.manifest(outcome) if store.exists(outcome) else None}


def runs(store: Store) -> list[Json]:
    """The latest first."""
    return [run for number in reversed(store.versions(LOG)) if (run := entry(store, number))["job"]]
