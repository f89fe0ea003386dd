"""Keeps room on the disk for the broker, which takes no job once it cannot write."""

import shutil
from pathlib import Path

from shared.errors import DiskFullError
from shared.settings import settings

_RESERVE = 32 * 1024**2  # bytes: the broker's record of some thousands of verses


def free_bytes(path: Path) -> int:
    return shutil.disk_usage(path).free


def check_room(path: Path) -> None:
    if (free := free_bytes(path)) < settings().min_free_bytes:
        raise DiskFullError(
            f"The disk has {free:,} bytes free, and Sixteen keeps {settings().min_free_bytes:,} "
            "(SIXTEEN_MIN_FREE_BYTES), so nothing was saved. Free some space, then try again."
        )


def mind_reserve(home: Path) -> None:
    """Holds some space in a file, and gives it up when another program fills the disk."""
    reserve, free = home / "reserve", free_bytes(home)
    if free < _RESERVE / 8:
        reserve.unlink(missing_ok=True)
    elif free > 4 * _RESERVE and not reserve.exists():
        reserve.write_bytes(bytes(_RESERVE))
