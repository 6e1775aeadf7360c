"""MCP servers for the client's tests. Run as a program, it speaks over stdio."""

import os
import socket
import threading
import time
from contextlib import contextmanager
from secrets import token_hex

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

NAMES = ["chords.find", "chords_find", "x" * 90, "slow", "quit", "wrong"]


def build():
    """It lists two tools to a page, and its last page leads back to the second."""

    async def list_tools(context, params):
        at = int((params and params.cursor) or 0)
        tools = [types.Tool(name=name, input_schema={"type": "object"}) for name in NAMES[at : at + 2]]
        return types.ListToolsResult(tools=tools, next_cursor=str(at % 4 + 2))

    async def call_tool(context, params):
        if params.name == "quit":
            os._exit(1)
        await anyio.sleep(60 * (params.name == "slow"))
        text = f"{params.name} {params.arguments} {os.environ.get('TUNING')} {os.environ.get('SOME_API_KEY')}"
        text += "." * (params.arguments or {}).get("dots", 0)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=params.name == "wrong"
        )

    async def list_resources(context, params):
        return types.ListResourcesResult(resources=[types.Resource(uri="book://scales", name="Scales")])

    async def read_resource(context, params):
        return types.ReadResourceResult(contents=[types.TextResourceContents(uri=params.uri, text="Dorian")])

    return Server(
        "book",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
    )


class Guarded:
    """The server over HTTP, behind an authorization server that checks PKCE and client secrets."""

    answers_in_json = False

    def __init__(self, url):
        self.url, self.tokens, self.codes, self.grants = url, {"fixed-token"}, {}, []

    async def __call__(self, scope, receive, send):
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
        from starlette.requests import Request
        from starlette.responses import Response

        request = Request(scope, receive)
        if scope["path"] != "/mcp":
            return await (await self.authorize(request))(scope, receive, send)
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            challenge = f'Bearer resource_metadata="{self.url}/.well-known/oauth-protected-resource/mcp"'
            return await Response(None, 401, {"WWW-Authenticate": challenge})(scope, receive, send)
        manager = StreamableHTTPSessionManager(build(), stateless=True, json_response=self.answers_in_json)
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async def authorize(self, request):
        from base64 import b64encode, urlsafe_b64encode
        from hashlib import sha256
        from urllib.parse import parse_qsl, urlencode

        from starlette.responses import JSONResponse, RedirectResponse

        path, query = request.url.path, request.query_params
        if "oauth-protected-resource" in path:
            return JSONResponse({"resource": f"{self.url}/mcp", "authorization_servers": [self.url]})
        if "oauth-authorization-server" in path:
            ends = {"authorization": "authorize", "token": "token", "registration": "register"}
            facts = {
                "issuer": self.url,
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
            }
            return JSONResponse(facts | {f"{name}_endpoint": f"{self.url}/{end}" for name, end in ends.items()})
        if path == "/register":
            return JSONResponse(await request.json() | {"client_id": "registered"}, 201)
        if path == "/authorize":
            self.codes[code := token_hex()] = query["code_challenge"]
            return RedirectResponse(f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}")
        form = dict(parse_qsl((await request.body()).decode()))
        proof = urlsafe_b64encode(sha256(form.get("code_verifier", "").encode()).digest()).decode().rstrip("=")
        basic = request.headers.get("Authorization") == f"Basic {b64encode(b'machine:hush').decode()}"
        passes = {
            "authorization_code": self.codes.pop(form.get("code"), None) == proof,
            "refresh_token": form.get("refresh_token") == "again",
            "client_credentials": basic or form.get("client_secret") == "hush",
        }
        if not passes.get(form.get("grant_type")):
            return JSONResponse({"error": "invalid_grant"}, 400)
        self.tokens.add(token := token_hex())
        self.grants.append(form["grant_type"])
        return JSONResponse(
            {"access_token": token, "token_type": "Bearer", "expires_in": 3600, "refresh_token": "again"}
        )


@contextmanager
def guarded():
    import uvicorn

    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = Guarded(f"http://127.0.0.1:{listener.getsockname()[1]}")
        config = uvicorn.Config(app, lifespan="off", log_config=None, ws="none", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        (thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)).start()
        while not server.started:
            time.sleep(0.01)
        yield app
        server.should_exit = True
        thread.join()


async def main():
    server = build()
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(main)
