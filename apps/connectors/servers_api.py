"""The MCP servers whose tools a user's agent has."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Annotated, Any

from django.db.models import Q, QuerySet
from django.http import HttpResponseRedirect
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request
from apps.accounts.models import User
from apps.connectors.mcp_client import config, offers
from apps.core import background, crud, extensions
from apps.core.errors import MissingError, RefusedError
from apps.core.text import Line, Text
from apps.core.tooling import Json
from apps.skills.models import McpServer
from apps.workspace import paths
from apps.workspace.changes import Change

router = Router()


class ServerFields(Schema):
    name: Line
    url: Line = ""
    command: Text = ""
    auth: McpServer.Auth = McpServer.Auth.BEARER
    issuer: Line = ""
    client_id: Line = ""
    scopes: Line = ""
    seconds: Annotated[float, Field(allow_inf_nan=False)] = 60
    enabled: bool = True
    shared: bool = False


class ServerIn(ServerFields):
    api_key: Text = Field("", description="The bearer token or client secret. Empty keeps the stored one")
    variables: Text = Field("", description="Headers or environment, as NAME=value lines. Empty keeps the stored ones")


class ServerProposed(ServerIn):
    problem: str = ""


class ServerOffer(Schema):
    name: str
    description: str


class ServerOut(ServerFields):
    id: int
    has_key: bool
    problem: str
    tools: list[ServerOffer]
    resources: list[ServerOffer]

    @staticmethod
    def resolve_tools(server: McpServer) -> list[Json]:
        return [
            {"name": offers.name_for(server.name, each["name"]), "description": each.get("description", "")}
            for each in server.listing.get("tools", ())
        ]

    @staticmethod
    def resolve_resources(server: McpServer) -> list[Json]:
        return [each | {"name": each["uri"]} for each in server.listing.get("resources", ())]


class ServersBeside(Schema):
    shared: list[str]
    proposed: list[ServerProposed]
    problem: str = ""
    extensions: dict[str, str]


class Pasted(Schema):
    text: Text


def _own(user: User) -> QuerySet[McpServer]:
    return McpServer.objects.filter(user=user).select_related("user")


def _signing[T](work: Coroutine[Any, Any, T]) -> T:
    from mcp.client.oauth import OAuthError

    try:
        return background.finish(work)
    except (OAuthError, ValueError) as error:
        raise RefusedError(f"Signing in failed: {error}") from None


crud.add_routes(router, "/servers", ServerIn, ServerOut, _own, owned=True)


@router.post("/servers/{int:id}/test", response=ServerOut)
def test_server(request: Request, id: int) -> McpServer:
    """Connects, and fetches its tools and resources again."""
    from apps.connectors.mcp_client import links

    links.connect(crud.find(_own(request.auth), id), is_test=True)
    return crud.find(_own(request.auth), id)


@router.post("/servers/{int:id}/sign-in", response=str)
def begin_sign_in(request: Request, id: int) -> str:
    """Returns the address to open."""
    from apps.connectors.mcp_client import oauth

    server = crud.find(_own(request.auth).filter(~Q(url=""), auth=McpServer.Auth.OAUTH), id)
    return _signing(oauth.begin(server, request.build_absolute_uri("/")[:-1], request.session.session_key or ""))


@router.get("/servers/{int:id}/{issuer}/callback", include_in_schema=False)
def finish_sign_in(request: Request, id: int, issuer: str) -> HttpResponseRedirect:
    from apps.connectors.mcp_client import oauth

    server = crud.find(_own(request.auth), id)
    try:
        _signing(oauth.finish(server, request.build_absolute_uri(), request.session.session_key or ""))
        test_server(request, id)
    except RefusedError as error:
        _own(request.auth).filter(id=id).update(problem=str(error))
    return HttpResponseRedirect("/settings/servers")


@router.post("/servers/{int:id}/sign-out", response={204: None})
def end_sign_in(request: Request, id: int) -> None:
    from apps.connectors.mcp_client import oauth

    server = crud.find(_own(request.auth).exclude(url=""), id)
    with suppress(RefusedError):
        _signing(oauth.auth_for(server).delete_tokens())
    server.grants.all().delete()
    server.listing = {}
    server.save()


@router.post("/parse", response=list[ServerProposed])
def parse_config(request: Request, body: Pasted) -> list[Json]:
    """The servers in a .mcp.json, for the user to look at. None is added."""
    return config.parse(body.text)


@router.get("/beside", response=ServersBeside)
def list_beside(request: Request) -> Json:
    """Servers that the owner shares, those that the workspace's .mcp.json proposes, and the owner's extensions."""
    user, taken = request.auth, set(_own(request.auth).values_list("name", flat=True))
    found: Json = {
        "shared": [each.name for each in offers.offered_to(user).exclude(user=user)],
        "extensions": extensions.LOADED if user.is_superuser else {},
        "proposed": [],
    }
    try:
        file = paths.inside(user, paths.as_saved(user, ".mcp.json"))
        proposed = config.parse(Change.of(user, file).old[:100_000])
        return found | {"proposed": [each for each in proposed if each["name"] not in taken]}
    except MissingError:
        return found
    except (RefusedError, OSError) as error:
        return found | {"problem": f".mcp.json: {error}"}
