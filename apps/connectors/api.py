from ninja import Router

from apps.accounts.auth import Request, TokenAuth
from apps.accounts.models import Token
from apps.connectors.local import ToolRequest, ToolResponse, run_as_owner

router = Router()


@router.post("/local", auth=TokenAuth(Token.Kind.LOCAL), response=ToolResponse, include_in_schema=False)
def local_call(request: Request, body: ToolRequest) -> ToolResponse:
    return run_as_owner(body)
