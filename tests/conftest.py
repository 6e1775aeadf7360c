import os

import pytest
from hypothesis import settings

from tests.model_server import ModelServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skipped test is a failure. {report.longrepr[-1]}"
    return report


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server
