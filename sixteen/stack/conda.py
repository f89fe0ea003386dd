"""Installs programs from conda-forge, without root."""

import asyncio
from pathlib import Path

import rattler


def install(packages: list[str], prefix: Path) -> None:
    async def run() -> None:
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    asyncio.run(run())
