import json
from pathlib import Path
from uuid import uuid4

import pytest

from apps.accounts.models import User
from apps.agent.models import Chat, Provider
from apps.core.registry import run_tool
from apps.core.tooling import Call
from apps.projects import creation
from apps.projects.writing import Author
from apps.workspace import paths
from tests.model_server import KEY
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
def use(user):
    state = {}

    def use(tool, fails=False, **arguments):
        text, is_error = run_tool(Call(user, "a model", uuid4().hex, "", state), tool, json.dumps(arguments))
        assert is_error == fails, text
        return text

    return use


@pytest.fixture(autouse=True)
def own_workspaces(settings, tmp_path):
    settings.WORKSPACE_ROOT = tmp_path


@pytest.fixture
def workspace(user):
    return Path(paths.root_of(user))


def offer_model(server, kind="openai", name="scripted", preset="other", **facts):
    provider = Provider(name=f"{kind} {name}", kind=kind, preset=preset, url=server.url(kind), shared=True)
    provider.set_key(KEY)
    provider.save()
    return provider.offered.create(name=name, **facts)


@pytest.fixture(params=["openai", "responses", "anthropic"])
def each_wire(request, model):
    return offer_model(model, request.param)


@pytest.fixture
def one_wire(model):
    return offer_model(model)


@pytest.fixture
def chat(project, user):
    return Chat.objects.create(owner=user)
