"""The real settings, on a data folder of their own."""

import atexit
import os
import shutil
import tempfile

os.environ["ATRI_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="atri-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
    del os.environ[_name]

import atri_site.celery  # noqa: E402, F401
from atri_site.settings import *  # noqa: E402, F403
from atri_site.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # a file, as threads share it
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RETRY_SECONDS = 0.01
REQUEST_RATE = 100_000, 1
