from typing import Annotated

from django.db import transaction
from django.http import HttpResponse, JsonResponse
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request
from apps.agent.models import Chat
from apps.board.blocks import Block, CandidateBlock, ChatBlock, Key, View
from apps.board.models import Board, Pin
from apps.board.outlines import Outline, outlines
from apps.core import live
from apps.core.errors import RefusedError
from apps.projects.models import Project

router = Router()
MOST_BLOCKS = 1000


class Layout(Schema):
    view: View | None  # null until the board has been opened
    blocks: list[Block]


class Rearrangement(Schema):
    """Only what changed, so that two devices do not undo each other's work."""

    put: Annotated[list[Block], Field(max_length=MOST_BLOCKS)] = []
    remove: Annotated[list[Key], Field(max_length=MOST_BLOCKS)] = []
    view: View | None = None
    sender: Key = Field("api", description="Comes back in the news, so that a page knows its own changes")


@router.get("/{int:id}/board", response=Layout)
def read_board(request: Request, id: int) -> HttpResponse:
    board = Board.objects.filter(user=request.auth, project=Project.objects.open(request.auth, id)).first()
    blocks = list(board.pins.order_by("id").values_list("data", flat=True)) if board else []
    return JsonResponse({"view": board and board.view, "blocks": blocks})


@router.get("/{int:id}/board/chats", response=list[Outline])
def list_outlines(request: Request, id: int) -> list[Outline]:
    return outlines(request.auth, Project.objects.open(request.auth, id))


@router.patch("/{int:id}/board", response={204: None})
def rearrange_board(request: Request, id: int, body: Rearrangement) -> None:
    """A block for a chat or a candidate that no longer exists is left out."""
    project = Project.objects.open(request.auth, id)
    with transaction.atomic():
        board = Board.objects.select_for_update().get_or_create(user=request.auth, project=project)[0]
        if body.view:
            board.view = body.view.model_dump()
            board.save()
        if not body.put and not body.remove:
            return
        chats = {None, *Chat.objects.visible_to(request.auth).values_list("id", flat=True)}
        candidates = {None, *project.candidates.values_list("id", flat=True)}
        pins = {block.key: _pin(board, block) for block in body.put}.values()
        board.pins.filter(key__in=body.remove).delete()
        Pin.objects.bulk_create(
            [pin for pin in pins if pin.chat_id in chats and pin.candidate_id in candidates],
            update_conflicts=True,
            unique_fields=["board", "key"],
            update_fields=["chat", "candidate", "data"],
        )
        if board.pins.count() > MOST_BLOCKS:
            raise RefusedError(f"A board holds at most {MOST_BLOCKS} blocks. Remove some first.")
        live.tell(request.auth, {"type": "board", "project": id, "sender": body.sender})


def _pin(board: Board, block: Block) -> Pin:
    return Pin(
        board=board,
        key=block.key,
        chat_id=block.content.id if isinstance(block.content, ChatBlock) else None,
        candidate_id=block.content.id if isinstance(block.content, CandidateBlock) else None,
        data=block.model_dump(mode="json"),
    )
