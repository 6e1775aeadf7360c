"""Schemathesis: whatever is sent, the API answers with no fault of its own. ATRI_TEST_EXAMPLES makes it try more."""

import os
import re

import pytest
import requests
import schemathesis
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from apps.accounts.models import Token, User
from apps.library import folders
from apps.library.models import Folder
from apps.playback import errands
from tests.server.examples import whole_schema, world  # noqa: F401

EXAMPLES = int(os.environ.get("ATRI_TEST_EXAMPLES", "4"))


def send(client, cookie, case, path):
    given = case.as_transport_kwargs(base_url="http://testserver")
    given |= {"url": f"http://testserver{path}"} if path else {}
    request = requests.Request(**given).prepare()
    kind = request.headers.get("Content-Type", "")
    with transaction.atomic():
        response = client.generic(
            request.method, request.path_url, request.body or b"", kind, headers={"Cookie": cookie}
        )
        transaction.set_rollback(True)
    if response.status_code >= 500:
        return f"{request.path_url[:200]} {str(request.body)[:300]}: {response.exc_info and response.exc_info[1]!r}"


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_request_ends_in_a_server_error(world, mode, monkeypatch):  # noqa: F811
    """No worker and no host runs, and `world` lets nothing out. So no generated address, folder or command is used."""
    monkeypatch.setattr(folders, "add", lambda path: Folder.objects.get())
    monkeypatch.setattr(errands, "find", lambda host: None)
    User.objects.filter(id=world.musician.id).update(is_superuser=True)
    token = Token.issue(world.musician, Token.Kind.PERSONAL)
    (client := Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})).force_login(
        world.musician
    )
    cookie, faults, tried = f"atri_session={client.cookies['atri_session'].value}", {}, set()

    def attempt(case):
        """As generated, and again on the things that exist."""
        tried.add(case.operation.label)
        real = re.sub(r"\{(\w*id|number|track)\}", "1", case.path)
        for path in ["", *[real] * (real != case.path and "{" not in real)]:
            if fault := send(client, cookie, case, path):
                faults[case.operation.label] = fault

    schema = whole_schema()
    for methods in schema["paths"].values():
        for each in methods.values():
            each.pop("security", None)
    operations = [each.ok() for each in schemathesis.openapi.from_dict(schema).get_all_operations()]
    limits = settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    for operation in operations:
        try:
            limits(given(operation.as_strategy(generation_mode=mode))(lambda case: attempt(case)))()
        except Unsatisfiable, schemathesis.core.control.SkipTest:
            assert mode == GenerationMode.NEGATIVE  # it takes nothing that could be wrong
    assert len(tried) > len(operations) / 2
    assert not faults, "\n".join(f"{label}: {fault}" for label, fault in faults.items())
