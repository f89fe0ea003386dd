"""Failures that a user can act on. Each message names the cause and the cure."""


class SixteenError(Exception):
    """A request that cannot be met as it stands. `code` and `status` are how the API reports it."""

    code = "invalid_request"
    status = 422

    def body(self) -> dict[str, str]:
        return {"code": self.code, "message": str(self)}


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
