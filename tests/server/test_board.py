import random

from apps.accounts.models import User
from apps.agent.models import Chat
from apps.board import api

JSON = "application/json"


def block(key, content=None, **fields):
    place = {"x": 0, "y": 0, "width": 200, "height": 200, "z": 1, "closed": False, "source": None}
    return {"key": key, "content": content or {"kind": "note", "text": key}} | place | fields


def patch(page, project, **body):
    return page.patch(f"/api/projects/{project.id}/board", body, JSON)


def stored(page, project):
    return {each["key"]: each for each in page.get(f"/api/projects/{project.id}/board").json()["blocks"]}


def test_each_change_touches_only_the_blocks_that_it_names(page, project):
    assert page.get(f"/api/projects/{project.id}/board").json() == {"view": None, "blocks": []}
    dice, expected = random.Random(13), {}
    for _ in range(40):
        put = [block(dice.choice("abcdef"), x=dice.uniform(-1e6, 1e6)) for _ in range(dice.randrange(4))]
        remove = dice.sample("abcdef", dice.randrange(2))
        assert patch(page, project, put=put, remove=remove).status_code == 204
        expected = {key: each for key, each in expected.items() if key not in remove} | {b["key"]: b for b in put}
        assert stored(page, project) == expected
    view = {"x": -5, "y": 9.5, "zoom": 0.35}
    patch(page, project, view=view)
    assert page.get(f"/api/projects/{project.id}/board").json()["view"] == view


def test_a_block_goes_with_its_chat_or_candidate_and_a_pinned_reply_stays(page, project, chat):
    candidate = project.candidates.create(name="c", base=1, patch=b"")
    foreign = Chat.objects.create(owner=User.objects.create_user("stranger"), title="Secret")
    blocks = [
        block("chat", {"kind": "chat", "id": chat.id}),
        block("candidate", {"kind": "candidate", "id": candidate.id}),
        block("reply", {"kind": "reply", "text": "Try a\0 sus4"}, source=chat.id),
        block("foreign", {"kind": "chat", "id": foreign.id}),
        block("gone", {"kind": "candidate", "id": candidate.id + 1}),
    ]
    patch(page, project, put=blocks)
    assert list(stored(page, project)) == ["chat", "candidate", "reply"]
    assert [each["id"] for each in page.get(f"/api/projects/{project.id}/board/chats").json()] == [chat.id]
    chat.delete()
    candidate.delete()
    assert [each["content"]["text"] for each in stored(page, project).values()] == ["Try a sus4"]


def test_what_does_not_fit_is_refused_whole(page, project, monkeypatch):
    monkeypatch.setattr(api, "MOST_BLOCKS", 2)
    patch(page, project, put=[block("a")])
    assert "at most 2 blocks" in patch(page, project, put=[block("b"), block("c")]).json()["detail"]
    for bad in (block("b", width=0), block("b", x=float("nan")), block("b", {"kind": "video"}), block("")):
        assert patch(page, project, put=[block("d"), bad]).status_code == 422
    assert patch(page, project, view={"x": 0, "y": 0, "zoom": 3}).status_code == 422
    assert list(stored(page, project)) == ["a"]


def test_an_outline_has_the_last_prompts_and_the_last_answer(page, project, user):
    chat = Chat.objects.create(owner=user, state={"project": project.id})
    Chat.objects.create(owner=user, state={"project": project.id}, parent=chat)
    Chat.objects.create(owner=user)
    for number in range(5):
        for role in ("user", "assistant"):
            chat.messages.create(revision=1, role=role, text=f"{role} {number}", set_aside=number == 4)
    [outline] = page.get(f"/api/projects/{project.id}/board/chats").json()
    assert (outline["prompts"], outline["answer"]) == (["user 1", "user 2", "user 3"], "assistant 3")
