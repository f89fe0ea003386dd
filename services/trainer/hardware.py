"""Where training runs, and at what precision."""

import ctypes
import platform

import torch

from shared.errors import UnavailableError

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h


def choose_device(wanted: str) -> torch.device:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise UnavailableError(
            "CUDA was asked for, but torch cannot use a GPU here. "
            "Install a CUDA build of torch, or unset SIXTEEN_DEVICE."
        )
    return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")


def precision(device: torch.device) -> torch.dtype:
    """Every CUDA card has fast float16. A processor without bfloat16 instructions is faster in float32."""
    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    dtype = precision(device)
    mixed = dtype != torch.float32
    return torch.autocast(device.type, dtype if mixed else None, mixed, cache_enabled=False)  # CUDA graphs need none


def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and a fifth of a step then goes on faulting in the next."""
    if platform.libc_ver()[0] == "glibc":
        for setting in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, 1 << 28)
