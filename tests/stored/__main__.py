"""`python -m tests.stored` writes this version's backup beside it. Once a version is released, its file never changes."""

import os
import tempfile
from importlib.metadata import version
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    os.environ |= {"ATRI_DATA_DIR": folder, "ATRI_SECRET_KEY": "only for the stored test data"}
    os.environ.pop("DATABASE_URL", None)
    from atri_site import backups, database

    database.prepare()
    from apps.accounts.models import User
    from tests import world

    User.objects.all().delete()
    world.build(Path(folder) / "Mixes")
    print(*backups.back_up(Path(__file__).with_name(f"{version('atri')}.zip")), sep="\n")
