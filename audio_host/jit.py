"""How kernels are compiled and cached."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs

QUANTUM = 64  # frames; everything is computed on this grid, whatever block size the caller asks for

# numba notices a change only in a kernel's own file, so the cache is named after all of them.
_sources = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))
VERSION = _sources.hexdigest()[:16]
numba.config.CACHE_DIR = str(
    Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("atri") / "kernels") / VERSION
)

# Without numba's runtime a kernel cannot allocate, and passes arrays without counting references.
# numba fails to type `:=`, so kernels do without it.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract", "nsz", "arcp"}}


def is_cached() -> bool:
    return any(Path(numba.config.CACHE_DIR).rglob("*.nbi"))


def entry(function: Callable[..., Any]) -> Any:
    """A kernel that Python calls."""
    return numba.njit(cache=True, nogil=True, **OPTIONS)(function)


def kernel(function: Callable[..., Any]) -> Any:
    """A kernel that other kernels call."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Any:
    """A kernel that is part of its caller's loop."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, **OPTIONS)(function)
