"""Installs into .venv the servers and checkers that the tests run, where they are not on PATH.

python -m scripts.install_tools
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import browser
from sixteen.stack.conda import install

_FROM_CONDA = {"valkey-server": "valkey-server >=8", "weed": "seaweedfs 4.*", "docker-compose": "docker-compose 5.*"}
_FROM_DEBIAN = ("prometheus", "promtool")  # conda-forge has no promtool
_TOOLS = Path(sys.prefix, "tools")


def _unpack_prometheus() -> None:
    if not shutil.which("apt-get"):
        sys.exit("The tests need prometheus and promtool on PATH. Install Prometheus, then try again.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "partial").mkdir()
        options = [f"Dir::State::Lists={folder}", f"Dir::Cache={folder}", "Acquire::Retries=3"]
        apt = ["apt-get", "-qq", *(f"--option={option}" for option in options)]
        subprocess.run([*apt, "update"], check=False)  # any one source may fail, if the download does not
        subprocess.run([*apt, "download", "promtool"], cwd=folder, capture_output=True)  # apart from Debian 13 on
        subprocess.run([*apt, "download", "prometheus"], cwd=folder, check=True)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, _TOOLS / "debian"], check=True)


def _link(program: Path) -> None:
    (link := Path(sys.prefix, "bin", program.name)).unlink(missing_ok=True)
    link.symlink_to(program)


def _install_chromium() -> None:
    """It needs too many of the system's libraries to be unpacked here."""
    if not shutil.which("apt-get") or os.geteuid():
        sys.exit("The pad's tests need Chromium or Chrome on PATH. Install one, then try again.")
    apt = ["apt-get", "-qq", "--option=Acquire::Retries=3"]
    subprocess.run([*apt, "update"], check=False)
    subprocess.run(
        [*apt, "install", "--no-install-recommends", "chromium"],
        check=True,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
    )


def main() -> None:
    if not any(map(shutil.which, browser.NAMES)):
        _install_chromium()
    _TOOLS.mkdir(exist_ok=True)
    if missing := [program for program in _FROM_CONDA if not shutil.which(program)]:
        install(list(_FROM_CONDA.values()), _TOOLS / "conda")
        for program in missing:
            _link(_TOOLS / "conda" / "bin" / program)
    if missing := [program for program in _FROM_DEBIAN if not shutil.which(program)]:
        _unpack_prometheus()
        for program in missing:
            _link(_TOOLS / "debian" / "usr" / "bin" / program)


if __name__ == "__main__":
    main()
