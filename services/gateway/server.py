"""gunicorn's settings: gunicorn --config python:services.gateway.server"""

import gc
import os
from typing import Any

from shared import logs
from shared.errors import SixteenError
from shared.exposure import address, check_exposure
from shared.settings import GATEWAY_THREADS, settings

wsgi_app = "services.gateway.app:create_app()"
bind = address(settings().bind, settings().port)
threads = GATEWAY_THREADS
limit_request_line = 8190  # the most that gunicorn allows, short of no limit
keepalive = 75  # seconds. A client or a proxy must be the one to close, or a request can cross with the closing
graceful_timeout = 8
control_socket_disable = True
loglevel = "warning"


def on_starting(server: Any) -> None:
    logs.configure("gateway")
    server.log.error_log.handlers, server.log.error_log.propagate = [], True
    try:  # the addresses in force, which a command line may have changed
        check_exposure(place[0] for place in server.cfg.address if isinstance(place, tuple))
    except SixteenError as error:
        raise SystemExit(f"Error: {error}") from None


def post_worker_init(worker: Any) -> None:
    # Imported here, so that gunicorn's master, which serves nothing, is spared Flask and Redis.
    from services.gateway import waiting
    from shared import process
    from shared.store import Store

    gc.freeze()
    worker.wsgi.config[waiting.RUNNING] = lambda: worker.alive and worker.ppid == os.getppid()
    process.every(settings().chore_seconds, Store().tidy)
