"""Every failure leaves as `{"error": {"code", "message"}}`."""

from typing import Any

from flask import Response, jsonify, request
from redis import ResponseError
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from shared.broker import BROKER_ERRORS
from shared.errors import (
    BusyError,
    LimitError,
    NotFoundError,
    SixteenError,
    UnauthorizedError,
    UnavailableError,
    explained,
)


def _first(messages: Any) -> str:
    while isinstance(messages, dict | list):
        messages = next(iter(messages.values() if isinstance(messages, dict) else messages))
    return str(messages)


def _from_http(error: HTTPException) -> tuple[int, dict[str, Any]]:
    if by_location := getattr(error, "data", {}).get("messages"):  # from marshmallow
        details = {
            "body" if field == "_schema" else str(field): _first(problem)
            for fields in by_location.values()
            for field, problem in (fields if isinstance(fields, dict) else {"body": fields}).items()
        }
        message = " ".join(f"{field}: {problem}" for field, problem in details.items())
        return error.code or 422, {"code": SixteenError.code, "message": message, "details": details}
    return error.code or 500, {"code": error.name.lower().replace(" ", "_"), "message": error.description}


def _explained(error: Exception) -> SixteenError | HTTPException:
    match error:
        case RequestEntityTooLarge():
            return LimitError(
                f"The request is over the limit of {request.max_content_length:,} bytes. Send it in parts. "
                f"An upload may also have at most {request.max_form_parts:,} files, so send more as one zip."
            )
        case NotFound():
            return NotFoundError("There is nothing at this address. /openapi.json describes the API.")
        case SixteenError() | HTTPException():
            return error
    if isinstance(error, ResponseError) and "MISCONF" in str(error):
        return UnavailableError("The broker cannot write to its disk, so it takes no job. Free some space there.")
    if isinstance(error, BROKER_ERRORS):
        return UnavailableError("The broker cannot be reached. `sixteen status` shows it, and `sixteen up` starts it.")
    return explained(error)


def error_response(raised: Exception) -> Response:
    error = _explained(raised)
    status, problem = (error.status, error.body()) if isinstance(error, SixteenError) else _from_http(error)
    response = jsonify(error=problem)
    response.status_code = status
    if isinstance(error, BusyError | UnavailableError):
        response.headers["Retry-After"] = "5"
    if isinstance(error, UnauthorizedError):
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, HTTPException):
        response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response
