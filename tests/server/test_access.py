"""Every route, socket and tool, tried by those who should get nothing from it."""

import json
import re
from collections import Counter
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator, WebsocketCommunicator
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from apps.accounts.models import Token
from apps.agent.models import Chat
from apps.core import registry
from apps.core.tooling import Call
from atri_site import tables, urls
from atri_site.api import api
from atri_site.asgi import application
from tests.band import wav
from tests.server import rules
from tests.server.examples import KNOWN, example, whole_schema, world  # noqa: F401
from tests.server.statements import statements
from tests.servers import ACCOUNT
from tests.world import PRIVATE, SHARED, build

PEOPLE = ("anonymous", "stranger", "viewer", "editor", "musician", "owner")
ALLOWED = {
    "public": PEOPLE,
    "member": PEOPLE[1:],
    "viewer": ("viewer", "editor", "musician"),
    "editor": ("editor", "musician"),
    "private": ("musician",),
    "private or owner": ("musician", "owner"),
    "owner": ("owner",),
    "machine": (),
}
# The example names something that is not there, so even those who are allowed are told so.
ABSENT = {"/api/projects/{id}/remains", "/api/projects/{id}/restore"}


def rows():
    return {(name, row["id"]): row for name, model in tables.kept(apps).items() for row in model._base_manager.values()}


def is_own(name, row, user):
    """Whether a row is this user's, by way of the first thing that it belongs to."""
    if name == "accounts.user":
        return row["id"] == user.id
    if name.startswith("projects.") and "project_id" in row:
        return row["project_id"] != 1
    for column in ("user_id", "owner_id"):
        if column in row:
            return row[column] == user.id
    parents = [f for f in apps.get_model(name)._meta.concrete_fields if f.is_relation and row[f.attname]]
    parent = parents and parents[0].related_model._base_manager.filter(id=row[parents[0].attname]).values().first()
    return bool(parent) and is_own(parents[0].related_model._meta.label_lower, parent, user)


@contextmanager
def trial(before, user):
    """Undoes what happens inside, and lists the rows that it changed and that are not the user's."""
    harmed = []
    with transaction.atomic():
        with statements() as seen:
            yield harmed
        if any(sql.startswith(("INSERT", "UPDATE", "DELETE")) for sql in seen):
            after = rows()
            changed = [key for key in before.keys() | after.keys() if before.get(key) != after.get(key)]
            harmed += [key for key in changed if not (user and is_own(key[0], before.get(key) or after[key], user))]
        transaction.set_rollback(True)


def request_for(path, operation, schema, known, is_full):
    given = {"path": {}, "query": {}, "header": {}}
    for each in operation["parameters"]:
        if each.get("required") or is_full:
            given[each["in"]][each["name"]] = example(each["schema"], schema, known, each["name"])
    url = f"{path.format(**given['path'])}?{urlencode(given['query'], doseq=True)}"
    kind, content = next(iter(operation.get("requestBody", {}).get("content", {"": {"schema": {}}}).items()))
    body = example(content["schema"], schema, known, is_full=is_full)
    if kind == "multipart/form-data":
        files = {name: SimpleUploadedFile("a.wav", wav()) for name in body if name.startswith("file")}
        return url, encode_multipart(BOUNDARY, body | files), MULTIPART_CONTENT
    return url, json.dumps(body), "application/json"


def text_of(response):
    async def drain():
        return b"".join([piece async for piece in response.streaming_content])

    is_endless = response.get("Content-Type") == "text/event-stream"
    return (b"" if is_endless else async_to_sync(drain)() if response.streaming else response.content).decode("latin-1")


def test_every_route_socket_page_and_tool_has_a_rule():
    assert {(method.upper(), path) for path, each in whole_schema()["paths"].items() for method in each} == set(
        rules.routes()
    )
    assert {str(route.pattern) for route in urls.sockets} == set(rules.SOCKETS)
    assert [each for each in urls.urlpatterns if not str(each.pattern).lstrip("^").startswith(tuple(rules.PAGES))] == []
    assert sorted(registry.TOOLS) == sorted(" ".join(rules.TOOLS.values()).split())


def test_no_two_schemas_share_a_name():
    """One would stand for both in the published schema, and in the pages' types."""
    views = (view for router in api._get_bound_routers() for view in router.path_operations.values())
    models = [m for view in views for each in view.operations for m in (*each.models, *each.response_models.values())]
    found = set()

    def collect(schema):
        if isinstance(schema, dict) and schema.get("type") in ("model", "enum") and "cls" in schema:
            found.add(schema["cls"])
        for each in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
            collect(each)

    for model in models:
        collect(getattr(model, "__pydantic_core_schema__", None))
    names = Counter(each.__name__ for each in found if each.__module__.startswith("apps."))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []


def test_routes_give_and_change_only_what_their_rules_allow(world):  # noqa: F811
    schema, faults, clients = whole_schema(), [], {"anonymous": Client(raise_request_exception=False)}
    for name in PEOPLE[1:]:
        token = Token.issue(getattr(world, name), Token.Kind.PERSONAL)
        clients[name] = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})
        clients[name].force_login(getattr(world, name))
    before, cookies = (
        rows(),
        {name: client.cookies.output(attrs=[], header="", sep=";") for name, client in clients.items()},
    )
    for (method, path), rule in rules.routes().items():
        known = KNOWN | {"hash": world.image["hash"] if "images" in path else world.asset.hash}
        known |= {"login_id": world.musician.logins.get().public_id, "member_id": world.editor.id}
        known |= {"old": ACCOUNT["password"]}
        known |= {"name": PRIVATE} if "{name}" in path else {}
        for name, is_full in ((name, is_full) for name in PEOPLE for is_full in (False, True)):
            is_allowed, user = name in ALLOWED[rule], getattr(world, name, None)
            is_entitled = name == {"editor": "editor", "private": "musician", "owner": "owner"}.get(rule)
            is_leaving = (method, name) == ("DELETE", "editor") and "/shares/" in path
            if is_leaving or (
                is_allowed and name not in ("anonymous", "stranger", "viewer") and (is_full or not is_entitled)
            ):
                continue
            url, body, kind = request_for(path, schema["paths"][path][method.lower()], schema, known, is_full)
            with trial(before, user) as harmed:
                response = clients[name].generic(method, url, body, kind, headers={"Cookie": cookies[name]})
                text, status = "" if is_entitled and response.streaming else text_of(response), response.status_code
            if is_entitled:  # which shows that the others were refused for who they are
                wrong = status in (401, 403, 404, 422) and path not in ABSENT
            else:
                unrefused = not is_allowed and status not in (401, 403, 404, *[422] * is_full)
                shut_out = is_allowed and not is_full and rule != "public" and status in (401, 403, 422)
                leaks = PRIVATE in text.replace(f'\\"{PRIVATE}\\"', "") or (
                    SHARED in text and name not in ALLOWED["viewer"]
                )
                wrong = unrefused or shut_out or leaks or harmed
            faults += [f"{name}: {method} {url} ({rule}) {status} {text[:150]} {harmed[:3]}"] * bool(
                wrong or status == 500
            )
    assert not faults, "\n".join(faults)
    assert [clients[name].get("/admin/agent/provider/").status_code for name in PEOPLE[:5]] == [302] * 5


def calls_of(tool):
    """Each of its actions, with the fewest arguments, with all of them, and with each by itself."""
    known = KNOWN | {"title": "#1", "path": "a.mid"}
    known.pop("edits")
    least, full = (example(tool.schema, {}, known, is_full=is_full) for is_full in (False, True))
    for action in tool.schema["properties"].get("action", {}).get("enum", [None]):
        base = least | ({"action": action} if action else {})
        yield from (base, full | base, *(base | {name: value} for name, value in full.items() if name not in base))


def test_tools_give_a_stranger_nothing_and_let_a_viewer_change_nothing(world):  # noqa: F811
    faults, chats = (
        [],
        {name: Chat.objects.create(owner=getattr(world, name)) for name in ("stranger", "viewer", "editor")},
    )
    before, changing = rows(), set()
    for rule, tool in ((rule, registry.TOOLS[name]) for rule, names in rules.TOOLS.items() for name in names.split()):
        for name, arguments in ((name, arguments) for name in chats for arguments in calls_of(tool)):
            if name == "editor" and (rule != "editor" or tool.name in changing):
                continue
            call = Call(chats[name].owner, "a model", "key", "", {"project": 1}, chat=chats[name])
            with trial(before, call.user) as harmed:
                text, _ = registry.run_tool(call, tool.name, json.dumps(arguments))
            if name == "editor":
                changing |= {tool.name} if harmed else set()
            elif (
                harmed
                or PRIVATE in text
                or (name == "stranger" and re.search(f"{SHARED}|Bass", text) and rule != "member")
            ):
                faults.append(f"{name}: {tool.name} {arguments} {text[:150]} {harmed[:3]}")
    assert not faults, "\n".join(faults)
    assert changing >= {"project", "candidate", "track", "midi_write"}  # the same calls do work for an editor


@pytest.mark.django_db(transaction=True)
def test_sockets_and_mcp_let_in_only_those_whom_their_rules_allow(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    made, cookies = build(tmp_path / "music"), {"anonymous": b""}
    for name in PEOPLE[1:]:
        (client := Client()).force_login(getattr(made, name))
        cookies[name] = f"atri_session={client.cookies['atri_session'].value}".encode()

    @async_to_sync
    async def enters(route, name, origin=b"http://localhost"):
        path = re.sub(r"\(.*|\^", "", route).replace("<int:id>", "1")
        headers = [(b"host", b"localhost"), (b"origin", origin), (b"cookie", cookies[name])]
        link = WebsocketCommunicator(application, path, headers)
        is_in, _ = await link.connect(10)
        await link.disconnect(timeout=10)
        return is_in

    @async_to_sync
    async def status_of_mcp(name):
        return (
            await HttpCommunicator(application, "POST", "/mcp", b"{}", [(b"cookie", cookies[name])]).get_response(30)
        )["status"]

    for route, rule in rules.SOCKETS.items():
        assert tuple(name for name in PEOPLE if enters(route, name)) == ALLOWED[rule], route
        assert not enters(route, "musician", b"http://localhost:8000"), route
    assert {status_of_mcp(name) for name in PEOPLE} == {401}
