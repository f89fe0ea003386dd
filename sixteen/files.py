"""Reads a text that the user names."""

from typing import IO

from shared.errors import LimitError, SixteenError
from shared.settings import settings


def read_text(file: IO[bytes]) -> str:
    if len(content := file.read((limit := settings().max_analysis_bytes) + 1)) > limit:
        raise LimitError(f"{file.name} is over {limit:,} bytes (SIXTEEN_MAX_ANALYSIS_BYTES). Give it in parts.")
    from shared.decoding import decode  # slow to import

    if (text := decode(content)) is None or text.startswith("{\\rtf"):
        raise SixteenError(f"{file.name} is not plain text. Save the lyrics as a .txt file.")
    return text
