"""Pins the images' libraries, and all that those need, at the versions in this environment.

python -m scripts.pin_images
"""

from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LISTS = Path(__file__).parents[1] / "deploy" / "requirements"


def listed(*names: str) -> list[Requirement]:
    rows = (row for name in names for row in (LISTS / f"{name}.txt").read_text().splitlines())
    return [Requirement(row) for row in rows if not row.startswith("#")]


def _versions(requirements: list[Requirement]) -> dict[str, str]:
    found: dict[str, str] = {}
    seen = set()
    while requirements:
        wanted = requirements.pop()
        if (key := (canonicalize_name(wanted.name), frozenset(wanted.extras))) not in seen:
            seen.add(key)
            found[key[0]] = metadata.version(wanted.name).partition("+")[0]
            requirements += [
                need
                for need in map(Requirement, metadata.requires(wanted.name) or ())
                if not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras))
            ]
    return found


if __name__ == "__main__":
    pins = _versions(listed(*(file.stem for file in LISTS.glob("*.txt") if file.stem not in ("pins", "generator-gpu"))))
    pins["onnxruntime-gpu"] = pins["onnxruntime"]
    rows = [f"{name}=={version}\n" for name, version in sorted(pins.items())]
    (LISTS / "pins.txt").write_text("".join(["# Written by scripts/pin_images.py.\n", *rows]))
