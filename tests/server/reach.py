"""Calling tools as a chat's model does."""

import json
from uuid import uuid4

import pytest

from apps.agent.models import Chat, Preferences
from apps.core import registry
from apps.core.tooling import Call, Waiting


class Agent:
    def __init__(self, user):
        self.user, self.chat, self.state = user, Chat.objects.create(owner=user), {}

    def fresh(self, **more):
        self.call = Call(self.user, "a model", uuid4().hex, "", self.state, chat=self.chat, **more)
        return self.call

    def __call__(self, tool, /, fails=False, **arguments):
        """With the user's approval."""
        text, is_error = registry.run_tool(self.fresh(answer={"approved": True}), tool, json.dumps(arguments))
        assert is_error == fails, text
        return text

    def asks(self, tool, /, **arguments):
        try:
            ready = registry.prepare(self.fresh(), tool, json.dumps(arguments))
        except Waiting as waiting:
            return waiting.card
        assert isinstance(ready, registry.Ready), ready
        return None

    def level(self, level):
        Preferences.objects.update_or_create(user=self.user, defaults={"level": level})


@pytest.fixture
def agent(user):
    return Agent(user)


@pytest.fixture
def owner(user):
    user.is_superuser = user.is_staff = True
    user.save()
    return user


def send(page, method, path, /, **body):
    return getattr(page, method)(path, body, content_type="application/json")


def put(workspace, path, content):
    (file := workspace / path).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file
