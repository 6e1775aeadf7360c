"""Requests and tool calls made from their schemas, in a process that can reach nothing outside itself."""

import socket
import subprocess
from unittest.mock import patch

import pytest

from apps.workspace import sandbox
from atri_site.api import api
from tests import world as worlds

# Values for names whose schemas do not say enough.
KNOWN = {
    "hash": "0" * 64,
    "edits": [{"op": "add_track"}],
    "score": "1: C4",
    "cron": "0 9 * * *",
}


@pytest.fixture
def world(db, tmp_path_factory, settings):
    settings.MEDIA_ROOT, settings.DATA_DIR = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("data")
    made = worlds.build(tmp_path_factory.mktemp("library") / "music")
    sandbox.kind()  # which is found out once, by starting a program

    def refuse(*arguments, **options):
        raise ConnectionRefusedError("This test reaches no address and starts no program.")

    with (
        patch.object(socket, "getaddrinfo", refuse),
        patch.object(socket.socket, "connect", refuse),
        patch.object(socket.socket, "connect_ex", refuse),
        patch.object(subprocess.Popen, "_execute_child", refuse),
    ):
        yield made


def whole_schema():
    """With the routes that the published one leaves out."""
    views = (view for router in api._get_bound_routers() for view in router.path_operations.values())
    hidden = [each for view in views for each in view.operations if not each.include_in_schema]
    for each in hidden:
        each.include_in_schema = True
    try:
        return api.get_openapi_schema(path_prefix="/api/")
    finally:
        for each in hidden:
            each.include_in_schema = False


def example(schema, root, known, name="", is_full=False):
    """Every id is 1. `is_full` also gives the fields that may be left out."""
    if name in known:
        return known[name]
    if "$ref" in schema:
        schema = root["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return example(options[0], root, known, name, is_full)
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    match schema.get("type"):
        case "object":
            wanted = (each for each in schema.get("properties", {}) if is_full or each in schema.get("required", ()))
            return {each: example(schema["properties"][each], root, known, each, is_full) for each in wanted}
        case "array":
            items = schema.get("prefixItems") or [schema.get("items", {})] * max(1, schema.get("minItems", 0))
            return [example(each, root, known, "", is_full) for each in items]
        case "integer" | "number":
            return min(max(1, schema.get("minimum", 1)), schema.get("maximum", 10**6))
        case "boolean":
            return False
    return "a"
