"""For the owner: how the agent searches, which private addresses it may reach, and which sandbox is in use."""

from ninja import Router, Schema

from apps.accounts.auth import Request, check_owner
from apps.core import crud
from apps.core.text import Line, Text
from apps.workspace import sandbox
from apps.workspace.models import WebSettings

router = Router()


class WebFields(Schema):
    engine: WebSettings.Engine
    url: Line
    private: Text = ""


class WebIn(WebFields):
    api_key: Line = ""


class WebOut(WebFields):
    has_key: bool
    sandbox: str

    @staticmethod
    def resolve_sandbox(_: WebSettings) -> str:
        return sandbox.kind()


@router.get("/web", response=WebOut)
def read_web_settings(request: Request) -> WebSettings:
    check_owner(request.auth)
    return WebSettings.current()


@router.put("/web", response=WebOut)
def change_web_settings(request: Request, body: WebIn) -> object:
    return crud.save(read_web_settings(request), body)
