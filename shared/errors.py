"""Failures that a user can act on. Each message names the cause and the cure."""

import errno
import logging
import os
import re

log = logging.getLogger(__name__)


class SixteenError(Exception):
    """A request that cannot be met as it stands. `code` and `status` are how the API reports it."""

    code = "invalid_request"
    status = 422

    def body(self) -> dict[str, str]:
        return {"code": self.code, "message": str(self)}


class UnauthorizedError(SixteenError):
    code = "unauthorized"
    status = 401


class ForbiddenError(SixteenError):
    code = "forbidden"
    status = 403


class NotFoundError(SixteenError):
    code = "not_found"
    status = 404


class ConflictError(SixteenError):
    code = "conflict"
    status = 409


class LimitError(SixteenError):
    code = "over_limit"
    status = 413


class BusyError(SixteenError):
    code = "queue_full"
    status = 429


class InternalError(SixteenError):
    code = "internal"
    status = 500


class UnavailableError(SixteenError):
    code = "unavailable"
    status = 503


class ExpiredError(UnavailableError):
    code = "expired"


class DamagedError(InternalError):
    code = "damaged"


class DiskFullError(SixteenError):
    code = "disk_full"
    status = 507


def _store_failure(error: OSError) -> SixteenError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DiskFullError("The disk is full, so nothing was saved. Free some space, then try again.")
    if isinstance(error, FileNotFoundError):
        return InternalError(
            "The store lacks something that this needs. If no artist was just deleted, restore it from a backup."
        )
    return InternalError(
        f"The store could not be used: {error.strerror or error}. Check its disk and permissions, then try again."
    )


def explained(error: Exception) -> SixteenError:
    """Logs any that Sixteen did not raise itself."""
    if isinstance(error, SixteenError):
        return error
    log.error("An unexpected error", exc_info=error)
    if isinstance(error, OSError):
        return _store_failure(error)
    if wrapped := re.search(r"I/O error.*\(os error (\d+)\)", str(error)):  # as safetensors reports one
        return _store_failure(OSError(number := int(wrapped[1]), os.strerror(number)))
    return InternalError(f"Sixteen hit a fault of its own ({type(error).__name__}). The service's log has the details.")
