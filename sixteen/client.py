"""The command line's connection to the gateway."""

import contextlib
import math
import time
import uuid
from typing import Any

import httpx

from shared.errors import SixteenError, UnavailableError
from shared.settings import settings
from shared.store import Json
from sixteen.output import notice, progress_bar
from sixteen.stack import state

_ARGUMENTS = ("text", "challenge", "draft", "phrase", "sounds", "names", "song")  # the fields that are no options
_POLL = 0.5  # seconds between reports of progress
_OUTAGE = 8  # seconds that a restart of the gateway or the broker may take
_NO_WORKER = 20  # seconds that a job may wait for its worker to come back


def _refusal(problem: Json) -> SixteenError:
    """The API names fields; here they are options."""
    details = problem.get("details", {})
    by_option = " ".join(
        f"{field if field in _ARGUMENTS else '--' + field.replace('_', '-')}: {text}" for field, text in details.items()
    )
    kind = UnavailableError if problem.get("code") == UnavailableError.code else SixteenError
    return kind(by_option or problem["message"])


def _local_stack() -> state.Running:
    if stack := state.running():
        return stack
    from sixteen.stack import control  # of no use once the stack is up

    return control.up()


class Client:
    def __init__(self) -> None:
        remote = settings().url
        if not (url := remote or _local_stack().url):
            raise SixteenError("This host runs no gateway (SIXTEEN_SERVICES). Set SIXTEEN_URL to the one that does.")
        self.url = url
        if not self.url.startswith(("http://", "https://")):
            raise SixteenError(f"SIXTEEN_URL is {remote!r}. Give a whole address, such as http://127.0.0.1:1616.")
        self._contacted = not remote
        # A proxy set in the environment must not be sent the lyrics of a local stack.
        secure, timeout = self.url.startswith("https"), httpx.Timeout(30, connect=5)
        self._http = httpx.Client(base_url=self.url, timeout=timeout, trust_env=bool(remote), verify=secure)
        # The tokens of this host's gateway are never sent to another.
        if token := settings().token or ("" if remote else next(iter(settings().admin_tokens), "")):
            self._http.headers["Authorization"] = f"Bearer {token}"

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Tries again through a short outage, so a POST must carry an Idempotency-Key."""
        deadline = None
        while True:
            try:
                response = self._http.request(method, path, **options)
            except httpx.TransportError as error:
                cure = "Check SIXTEEN_URL" if settings().url else "`sixteen status` shows why"
                failure: SixteenError = UnavailableError(
                    f"The gateway at {self.url} does not answer ({error}). {cure}."
                )
            else:
                self._contacted = True
                if response.is_success:
                    return response
                failure = self._failure(response)
                if response.status_code != UnavailableError.status:
                    raise failure
            deadline = deadline or time.monotonic() + _OUTAGE
            if not self._contacted or time.monotonic() > deadline:
                raise failure
            time.sleep(0.3)

    def _failure(self, response: httpx.Response) -> SixteenError:
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            return _refusal(response.json()["error"])
        return SixteenError(f"{self.url} answered {response.status_code}, and not as Sixteen does. Check SIXTEEN_URL.")

    def json(self, method: str, path: str, **options: Any) -> Json:
        response = self.request(method, path, **options)
        try:
            return dict(response.json())
        except (ValueError, TypeError) as error:
            raise self._failure(response) from error

    def run(self, title: str, path: str, method: str = "POST", query: Json | None = None, **body: Any) -> Json:
        """Makes a job and returns its result. An interrupt cancels the job."""
        query = {"wait": _POLL, **(query or {})}
        job = self.json(method, path, params=query, headers={"Idempotency-Key": uuid.uuid4().hex}, **body)
        try:
            job = job if job["ended"] else self._follow(title, job)
        except KeyboardInterrupt:
            self.request("DELETE", f"/v1/jobs/{job['id']}")
            notice("\nThe job was cancelled.")
            raise
        except UnavailableError as error:
            raise UnavailableError(f"{error} The job is kept: `sixteen jobs show {job['id']}` shows it.") from error
        if job["status"] != "done":
            raise _refusal(job["error"] or {"message": "The job was cancelled."})
        return dict(job["result"])

    def _follow(self, title: str, job: Json) -> Json:
        with progress_bar(title) as progress:
            moved = time.monotonic()
            while not job["ended"]:
                progress(*_standing(job))
                asked = time.monotonic()
                before, job = job, self.json("GET", f"/v1/jobs/{job['id']}", params={"wait": _POLL})
                if not job["ended"]:  # a busy gateway answers without waiting
                    time.sleep(max(0, asked + _POLL - time.monotonic()))
                if job != before:
                    moved = time.monotonic()
                elif time.monotonic() - moved > _NO_WORKER:
                    self.request("GET", "/readyz")  # raises if nobody is there to do the job
                    moved = time.monotonic()
        return job


def _standing(job: Json) -> tuple[float, str]:
    if job["progress"]:
        return job["progress"]["share"], job["progress"]["doing"]
    return 0, f"waiting for the {job['service']}" if job["status"] == "queued" else "starting"


def given(**options: Any) -> Json:
    """The options that the user set. The gateway has the defaults, and refuses "nan", which JSON holds only as text."""
    return {
        name: str(value) if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in options.items()
        if value is not None
    }
