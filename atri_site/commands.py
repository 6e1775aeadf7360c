"""How commands reach the tools: through the running server if there is one, else straight to the database."""

import json
import logging
import os
import sys
from functools import cache
from typing import NoReturn

import httpx2
from filelock import FileLock, Timeout

from apps.connectors.local import ToolRequest, ToolResponse, run_as_owner
from apps.connectors.terminal.links import Link, Local, Remote
from atri_site import worker
from atri_site.folders import data_dir


def running_server() -> dict[str, str] | None:
    """Its address and token. The file alone proves nothing, for a killed server leaves it behind."""
    try:
        with FileLock(data_dir() / "server.lock", blocking=False):
            return None
    except Timeout:
        path = data_dir() / "server.json"
        return json.loads(path.read_text()) if path.exists() else None


@cache
def _client() -> httpx2.Client:
    return httpx2.Client(timeout=None, trust_env=False)


def call_tool(request: ToolRequest) -> ToolResponse:
    if not (server := running_server()):
        return run_as_owner(request)
    headers = {"Authorization": f"Bearer {server['token']}"}
    try:
        response = _client().post(
            f"{server['url']}/api/tools/local", json=request.model_dump(mode="json"), headers=headers
        )
        return ToolResponse.model_validate_json(response.raise_for_status().content)
    except httpx2.HTTPError as error:
        text = f"The ATRI server did not finish this call ({error}). Read the song to see whether it took effect."
        return ToolResponse(text=text, is_error=True, state=request.state)


def chat_link(with_clock: bool) -> Link:
    if server := running_server():
        return Remote(**server)
    worker.start(with_clock)
    return Local()


def leave(code: int) -> NoReturn:
    """Worker threads may be waiting on a model. Their runs are rows, and resume at the next start."""
    sys.stdout.flush()
    logging.shutdown()
    os._exit(code)
