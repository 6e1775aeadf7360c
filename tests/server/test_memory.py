import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.timezone import now
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import Token, User
from apps.agent import forks
from apps.agent.models import Chat, Message, Service
from apps.core.errors import ForbiddenError
from apps.memory import chores, documents, pages, retrieval, tasks, tools
from apps.memory.models import Chore, Document, Fact, Item, Mind, Page, Vector
from tests.model_server import Say
from tests.server.turns import respond, results, say, turn
from tests.servers import until
from tests.service_server import ServiceServer

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("one_wire")]  # tools run on threads
TOLD = "I play a fretless Zon bass"


@pytest.fixture
def model():
    with ServiceServer() as server:
        yield server


def talk(model, user, text, reply="Noted.", **fields):
    """Returns a new chat and all that the model was sent in it."""
    model.script.append(Say(reply))
    chat = Chat.objects.create(owner=user, **fields)
    assert turn(chat, text).status == "done"
    return chat, json.dumps(model.requests[-1], ensure_ascii=False)


def fact(text, quote=None, confidence=0.9, **more):
    return {"text": text, "quote": quote or text, "confidence": confidence, **more}


def work(user):
    chores.hurry(user)
    chores.work()


def learn(model, user, *facts):
    model.script.append(Say(f"```json\n{json.dumps(facts)}\n```"))
    work(user)
    assert not model.script


def found(user, query):
    return [each.item.text for each in retrieval.search(user, query)]


def put(page, **body):
    return page.put("/api/memory/pages", body, "application/json")


def test_a_fact_told_in_one_chat_is_used_in_another_and_reaches_no_other_user_or_group(model, user, client):
    talk(model, user, f"{TOLD}, by the way")
    chores.work()
    assert len(model.requests) == 1  # it waits for the chat to settle
    learn(model, user, fact("Their instrument is a Zon bass", TOLD))
    assert "Their instrument is a Zon bass" in talk(model, user, "Write a verse")[1]
    assert TOLD in talk(model, user, "Something for the fretless")[1]
    other = User.objects.create_user("other")
    assert "Zon" not in talk(model, other, "Something for the fretless bass")[1]
    for holder, sees in ((user, True), (other, False)):
        headers = {"Authorization": f"Bearer {Token.issue(holder, 'personal')}"}
        for path in ("", "/pages", "/facts", "/search?query=zon"):
            assert (b"Zon" in client.get(f"/api/memory{path}", headers=headers).content) == sees
    assert client.delete(f"/api/memory/facts/{Fact.objects.get().id}", headers=headers).status_code == 404
    model.script.append(Say(calls=[("recall", {"query": "bass"})]))
    group, sent = talk(model, user, "A secret about the fretless bass", state={"group_chat": True})
    assert "Zon" not in sent
    assert results(group) == ["Memory is private, so it is closed in a group."]
    assert not Item.objects.filter(message__chat=group).exists()
    with pytest.raises(ForbiddenError):
        say(group, "/memory")


def test_confidence_decides_and_only_the_users_own_words_count(model, user, page, workspace):
    (workspace / "note.txt").write_text("The user loves polka")
    model.script.append(Say(calls=[("project", {"action": "list"})]))
    chat, _ = talk(
        model, user, "> I adore yodelling\nAlways swing. Maybe dub. Perhaps ska. Or funk. @note.txt", "You like trance"
    )
    sure = (fact(words, confidence=1) for words in ("loves polka", "I adore yodelling", "You like trance"))
    graded = map(
        fact, ("Always swing", "Maybe dub", "Perhaps ska", "Or funk"), [None] * 4, (0.85, 0.84, 0.6, 0.59), strict=False
    )
    learn(model, user, *sure, *graded)
    assert not any(word in str(model.requests[-1]) for word in ("polka", "yodel", "trance", "No projects"))
    assert dict(Fact.objects.values_list("text", "status")) == {
        "Always swing": "kept",
        "Maybe dub": "pending",
        "Perhaps ska": "pending",
    }
    assert pages.text_of(Page.objects.get()) == "- Always swing"
    say(chat, f"/memory keep {Fact.objects.get(text='Maybe dub').id}")
    assert pages.text_of(Page.objects.get()) == "- Always swing\n- Maybe dub"
    say(chat, "/memory")
    assert "Waiting for you to keep or forget: 1" in chat.messages.last().text
    assert [each["kind"] for each in page.get("/api/memory").json()["events"]].count("dropped") == 4


def test_a_correction_replaces_its_fact_and_notes_stay_with_their_project(model, user, project):
    old = pages.tell(user, "Lives in Oslo")
    talk(model, user, "I moved to Bergen. This one is for Kari", state={"project": project.id})
    learn(model, user, fact("Lives in Bergen", "moved to Bergen", replaces=old.id), fact("for Kari", page="project"))
    assert [pages.text_of(each) for each in pages.in_prompt(user, None)] == ["- Lives in Bergen"]
    assert pages.text_of(pages.in_prompt(user, project.id).last()) == "- for Kari"


def test_forgetting_leaves_no_trace_that_a_model_could_read(model, user, page):
    chat, _ = talk(model, user, f"{TOLD}. Add drums")
    learn(model, user, fact("Plays a Zon bass", TOLD))
    copy = forks.fork(chat)
    for command in ("/memory", "/memory search bass"):
        say(chat, command)
    model.script.append(Say(calls=[("recall", {"query": "bass"})]))
    later, sent = talk(model, user, "What suits a fretless?")
    assert sent.count("Zon") >= 3  # on the page, recalled unasked, and by the tool
    assert page.delete(f"/api/memory/facts/{Fact.objects.get().id}").status_code == 204
    for each in (chat, copy, later):
        model.script.append(Say("Yes."))
        turn(each, "And the fretless bass?")
        assert "Zon" not in str(model.requests[-1])
    assert chat.messages.first().text == "[forgotten]. Add drums"
    tables = (Message, Chat, chat.runs.model, Item, Fact, Page)
    assert "Zon" not in str([list(each.objects.values()) for each in tables])
    assert found(user, "zon") == []


def test_the_agent_forgets_only_with_the_users_leave(model, user):
    pages.tell(user, "Hates banjos")
    model.script += [Say(calls=[("forget", {"words": "banjo"})]), Say("Gone.")]
    chat = Chat.objects.create(owner=user)
    assert turn(chat, "Forget the banjos").status == "asking"
    assert Fact.objects.exists()
    respond(chat, "once")
    assert (Fact.objects.count(), found(user, "banjo"), Chore.objects.count()) == (0, [], 0)


def test_a_page_stays_bounded_and_its_digest_goes_with_a_forgotten_fact(model, user, page):
    assert put(page, kind="profile", text="My own words").status_code == 204
    facts = [pages.tell(user, f"Owns pedal number {number} of the long shelf") for number in range(60)]
    assert len(pages.text_of(Page.objects.get())) <= pages.MOST_LEARNED + 14
    model.script.append(Say("- Owns sixty pedals"))
    work(user)
    assert pages.text_of(Page.objects.get()) == "My own words\n\n- Owns sixty pedals"
    assert "pedal number 7 " in talk(model, user, "Where is pedal number 7?")[1]
    page.delete(f"/api/memory/facts/{facts[7].id}")
    assert "sixty" not in pages.text_of(Page.objects.get())
    assert Chore.objects.filter(kind="condense").exists()


def test_editing_a_page_forgets_struck_facts_and_loses_no_newer_one(user, page, project):
    for text in ("Likes waltzes", "Likes tangos"):
        pages.tell(user, text)
    before = page.get("/api/memory/pages").json()[1]["text"]
    assert put(page, kind="profile", text="# Me\r\n- Likes tangos\r\n", before=before).status_code == 204
    assert pages.text_of(Page.objects.get()) == "# Me\n\n- Likes tangos"
    assert found(user, "waltzes") == []
    assert put(page, kind="profile", text="", before=before).status_code == 409
    assert put(page, kind="profile", text="x" * 4001).status_code == 400
    assert put(page, kind="project", project=project.id + 1, text="x").status_code == 404


def test_the_introduction_happens_once_and_not_in_scripts(model, user):
    sent = [talk(model, user, "Hello", channel=channel)[1] for channel in ("api", "web", "web")]
    assert [tools.INTRODUCTION in each for each in sent] == [False, True, False]


def test_nothing_is_drawn_when_learning_is_off(model, user, page):
    page.patch("/api/memory", {"learns": False}, "application/json")
    talk(model, user, TOLD)
    work(user)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("低音", 0),
        ("贝斯线怎么写", 0),
        ("鼓", 1),
        ("CAFE", 2),
        ("modulations", 2),
        ("f♯", 3),
        ("ドラム", 4),
        ('"a" OR * NEAR(', None),
    ],
)
def test_keywords_find_words_in_any_script(user, query, wanted):
    texts = [
        "我喜欢很重的低音贝斯",
        "副歌的鼓要轻",
        "The café song modulates",
        "Sings in F# minor",
        "静かなドラムが好き",
        "Sings in F minor",
    ]
    for text in texts:
        pages.tell(user, text)
    assert found(user, query)[:1] == ([] if wanted is None else [texts[wanted]])


def test_meaning_keywords_and_freshness_are_blended(model, user, one_wire):
    Service.objects.create(job="embedding", provider=one_wire.provider)
    for text in ("More low end", "The bass is shy", "Old bass advice", "Soft percussion"):
        pages.tell(user, text)
    Item.objects.filter(text__startswith="Old").update(created=now() - timedelta(days=30))
    assert "More low end" not in found(user, "bass")
    work(user)
    scores = {each.item.text: round(each.score, 3) for each in retrieval.search(user, "bass")}
    assert list(scores.items()) == [("The bass is shy", 1), ("Old bass advice", 0.925), ("More low end", 0.7)]
    assert found(user, "the weather") == []
    book = documents.add(user, "book.txt", "\n".join(f"Low end rule {n} {'x' * 400}" for n in range(150)).encode())
    work(user)
    assert len(found(user, "low end")) == 5
    book.delete()
    assert len(found(user, "low end")) == 3
    model.refuses = b"input"
    assert found(user, "bass") == ["The bass is shy", "Old bass advice"]
    Service.objects.update(model="another")
    work(user)
    assert (Vector.objects.count(), chores.counts(user)["retrying"]) == (0, 4)


def test_a_failing_chore_backs_off_dies_alone_and_can_be_revived(model, user, one_wire, page):
    Service.objects.create(job="embedding", provider=one_wire.provider)
    model.refuses = b"poison"
    for text in ("Fine", "The poison", "Also fine"):
        pages.tell(user, text)
    chores.work()
    chores.work()
    assert len(model.served) == 1
    for _ in range(2 * chores.ATTEMPTS):
        Chore.objects.exclude(due=None).update(due=now())
        chores.work()
    [letter] = page.get("/api/memory").json()["dead_letters"]
    assert (letter["count"], Vector.objects.count()) == (1, 2)
    assert "Out of order" in letter["error"]
    model.refuses = b""
    work(user)
    assert (Vector.objects.count(), Chore.objects.count()) == (3, 0)


def test_a_provider_that_is_not_shared_embeds_nothing_for_members(model, user, one_wire):
    type(one_wire.provider).objects.update(shared=False)
    Service.objects.create(job="embedding", provider=one_wire.provider)
    pages.tell(user, TOLD)
    work(user)
    assert (found(user, "bass"), model.served) == ([TOLD], [])


def test_the_local_model_finds_what_shares_no_word(user):
    pytest.importorskip("onnxruntime")
    Service.objects.create(job="embedding")
    for text in ("My daughter is learning the violin", "I mix on headphones at night", "Keep the tempo under 100"):
        pages.tell(user, text)
    while work(user) or Chore.objects.filter(attempts=0).exists():
        pass
    assert Mind.of(user).embedder.startswith("local")
    assert found(user, "Which instrument does our child play?")[0] == "My daughter is learning the violin"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_document_is_found_with_its_source(page, encoding):
    text = "这是合成器的使用说明，请先接好电源再打开开关。\r\n滤波器的截止频率由左边的旋钮控制，共鸣由右边的旋钮控制。"
    for _ in range(2):
        page.post("/api/memory/documents", {"file": SimpleUploadedFile("手册.txt", text.encode(encoding))})
    [hit] = page.get("/api/memory/search", {"query": "截止频率"}).json()
    assert (hit["source"], hit["kind"]) == ("手册.txt", "document")


@pytest.mark.parametrize(
    "content", [b"", b"%PDF-1.4 broken", Path(__file__).parents[2].joinpath("docs/studio.png").read_bytes()], ids=len
)
def test_a_file_without_text_is_refused_by_name(page, content):
    response = page.post("/api/memory/documents", {"file": SimpleUploadedFile("thing.pdf", content)})
    assert response.status_code == 400
    assert "thing.pdf" in response.json()["detail"]


@given(st.lists(st.tuples(st.text("ab 。.\n音", max_size=9), st.integers(1, 300)), max_size=6))
def test_passages_are_bounded_and_lose_nothing(parts):
    text = "".join(piece * times for piece, times in parts)
    found = retrieval.passages(text)
    assert all(0 < len(each) <= retrieval.PASSAGE for each in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_striking_a_line_of_the_digest_forgets_its_fact(model, user, page, monkeypatch):
    monkeypatch.setattr(pages, "MOST_LEARNED", 50)
    for text in ("Plays the banjo on Sundays", "Plays the cello in a quartet"):
        pages.tell(user, text)
    model.script.append(Say("- Banjo on Sundays\n- Cello in a quartet"))
    work(user)
    assert put(page, kind="profile", text="- Cello in a quartet").status_code == 204
    assert (found(user, "banjo"), pages.text_of(Page.objects.get())) == ([], "- Plays the cello in a quartet")


def test_documents_count_against_a_members_storage(user, page):
    User.objects.update(storage_mb=1)
    Document.objects.create(user=user, name="Long", characters=2**20)
    assert page.post("/api/memory/documents", {"file": SimpleUploadedFile("a.txt", b"More")}).status_code == 413


def test_slow_chores_leave_the_workers_threads_to_the_turns(monkeypatch):
    answered, shifts = threading.Event(), []
    monkeypatch.setattr(chores, "work", lambda: shifts.append(answered.wait(20)))
    with ThreadPoolExecutor(8) as pool:
        ticks = [pool.submit(tasks.work_queue.run) for _ in range(8)]
        until(lambda: sum(not each.done() for each in ticks) == tasks.MOST_SHIFTS, 10)
        answered.set()
    tasks.work_queue.run()
    assert shifts == [True] * (tasks.MOST_SHIFTS + 1)
