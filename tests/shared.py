"""The public test files, which live beside the checkout."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"
needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="the folder ../shared with the public test files is absent")


def shared_files(pattern):
    return [pytest.param(path, id=path.name) for path in sorted(DATA.glob(pattern))] or [
        pytest.param(None, marks=needs_shared)
    ]
