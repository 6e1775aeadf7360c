import os
import time
from datetime import timedelta
from io import BytesIO

import boto3
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from moto import mock_aws

from apps.core.models import Job
from apps.projects import assets
from apps.projects.models import Asset
from atri_site import backups, tidying
from tests.band import wav
from tests.server.examples import world  # noqa: F401


@pytest.fixture(autouse=True)
def own_caches(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_tidying_takes_what_is_old_and_unused_and_nothing_else(world):  # noqa: F811
    needed = set(backups.stored_files()) - {"exports/1.wav"}
    unused = assets.add(world.musician, "unused", BytesIO(b"a plugin's state"), "state")
    for name in ("images/orphan", "takes/99/0"):
        default_storage.save(name, ContentFile(b"left behind"))
    everything = set(backups.stored_files())
    tidying.tidy()
    assert set(backups.stored_files()) == everything

    long_ago = timezone.now() - timedelta(days=8)
    Asset.objects.update(created=long_ago)
    Job.objects.update(touched=long_ago)
    for name in everything:
        os.utime(default_storage.path(name), (time.time(), long_ago.timestamp()))
    with backups.lock():
        tidying.tidy()
    assert Asset.objects.filter(id=unused.id).exists()
    tidying.tidy()
    assert (set(backups.stored_files()), list(Asset.objects.all())) == (needed, [world.asset])


def test_assets_live_in_s3_and_are_read_in_ranges(user, settings, monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with mock_aws():
        boto3.client("s3").create_bucket(Bucket="songs")
        settings.STORAGES = settings.STORAGES | {
            "default": {"BACKEND": "atri_site.buckets.Bucket", "OPTIONS": {"bucket_name": "songs"}}
        }
        asset = assets.add(user, "hit.wav", BytesIO(wav()))
        assert assets.add(user, "again.wav", BytesIO(wav())) == asset
        assert b"".join(assets.pieces(asset.hash, 100)) == wav()[100:]
        assert list(backups.stored_files()) == [f"assets/{asset.hash}"]
        with pytest.raises(FileNotFoundError):
            next(assets.pieces("0" * 64))
