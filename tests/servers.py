"""Real servers on loopback, for as long as a test needs them."""

import contextlib
import json
import random
import secrets
import socket
import subprocess
import time
from pathlib import Path

import httpx
from obstore.exceptions import BaseError
from obstore.store import S3Store

_BLOCK = 20


def until(condition, seconds=180):
    """The first true value of `condition`. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.1)
    return value


@contextlib.contextmanager
def ports():
    """The first of a block that no other test will take, below the ports that the system hands out."""
    while True:
        first = random.SystemRandom().randrange(20_000, 30_000, _BLOCK)
        with contextlib.suppress(OSError):
            claim = socket.create_server(("127.0.0.1", first + _BLOCK - 1))
            try:
                for port in range(first, first + _BLOCK - 1):
                    socket.create_server(("127.0.0.1", port)).close()
                break
            except OSError:
                claim.close()
    with claim:
        yield first


def _listening(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


@contextlib.contextmanager
def running(command, folder, port):
    with (
        (folder / "server.log").open("wb") as log,
        subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            until(lambda: process.poll() is not None or _listening(port))
            assert process.poll() is None, (folder / "server.log").read_text()
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def valkey(folder):
    password = secrets.token_hex(8)
    with ports() as port:
        command = ["valkey-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", password]
        with running(command, folder, port):
            yield f"redis://:{password}@127.0.0.1:{port}"


@contextlib.contextmanager
def seaweed(folder):
    """The settings of an empty bucket."""
    key, secret = secrets.token_hex(8), secrets.token_hex(16)
    user = {"name": "test", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    command = ["weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.iam=false", "-master.peers=none"]
    command += ["-master.volumeSizeLimitMB=128", "-volume.max=30", "-volume.minFreeSpace=100MiB"]
    command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
    with ports() as port:
        for number, part in enumerate(("s3", "filer", "master", "volume")):
            command += [f"-{part}.port={port + number}", f"-{part}.port.grpc={port + 4 + number}"]
        endpoint = f"http://127.0.0.1:{port}"
        keys = {"access_key_id": key, "secret_access_key": secret}
        s3 = S3Store("lyrics", endpoint=endpoint, client_options={"allow_http": True}, **keys)

        def writable():
            with contextlib.suppress(BaseError):
                return s3.put("ready", b"x")
            return None

        with running(command, folder, port):
            # Through the filer, which makes the bucket.
            first = {"url": f"http://127.0.0.1:{port + 1}/buckets/lyrics/ready", "files": {"file": b"x"}}
            until(lambda: httpx.post(**first, trust_env=False, timeout=120).is_success)
            until(writable)
            yield {"store": "s3://lyrics/sixteen", "s3_endpoint": endpoint, "s3_key": key, "s3_secret": secret}
        for number in range(4, 8):  # it puts these in /tmp, whatever it is told
            for left in Path("/tmp").glob(f"seaweedfs-*-grpc-{port + number}.sock"):
                left.unlink()
