import json
from uuid import uuid4

import pytest

from apps.accounts.models import User
from apps.core.registry import Call, run_tool
from apps.projects import creation
from apps.projects.writing import Author
from tests.songs import song_with


@pytest.fixture
def user(db):
    return User.objects.create_user("musician", welcomed=True)


@pytest.fixture
def project(user):
    return creation.create(Author(user), song_with("1-2: C4 D4 E4 F4"))


@pytest.fixture
def page(client, user):
    """A signed-in client."""
    client.force_login(user)
    return client


@pytest.fixture
def use(user, settings, tmp_path):
    settings.WORKSPACE_ROOT, state = tmp_path, {}

    def use(tool, fails=False, **arguments):
        text, is_error = run_tool(Call(user, "a model", uuid4().hex, "", state), tool, json.dumps(arguments))
        assert is_error == fails, text
        return text

    return use
