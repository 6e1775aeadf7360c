import re
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from tests.audio.sound import during
from tests.browser.chromium import Studio, record, wait_for_sound
from tests.browser.test_main_job import heard_pitch
from tests.model_server import KEY, Say
from tests.servers import Server
from tests.songs import notes_of


def over_http(server, token, *calls):
    async def run():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
            mcp.Client(streamable_http_client(f"{server.url}/mcp", http_client=http)) as client,
        ):
            results = [await client.call_tool(*call) for call in calls]
        assert [result.content for result in results if result.is_error] == []

    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        pool.submit(anyio.run, run).result()


def test_an_mcp_client_offers_candidates_that_are_heard_compared_and_adopted(studio, server):
    page = studio.page
    page.goto("/settings/tokens")
    page.get_by_label("Name of the client").fill("Composer")
    studio.click("Make a token")
    token = page.get_by_label("Copy it now").input_value()
    page.go_back()
    calls = [("project", {"action": "open", "title": f"#{studio.id}"})]
    for name, note in (("Low", "A2"), ("High", "E3")):
        calls += [
            ("candidate", {"action": "start", "name": name}),
            ("midi_write", {"track_id": 2, "score": f"1-30: {note}/4x4"}),
        ]
        calls += [("track", {"action": "update", "track_id": 2, "solo": True, "instrument": "finger bass"})]
    over_http(server, token, *calls, ("candidate", {"action": "finish"}))
    low, high = (
        page.get_by_role("listitem").filter(has=page.get_by_role("heading", name=name)) for name in ("Low", "High")
    )
    wait_for_sound(page)
    studio.click("Hear it in place of the song", low)
    for item, pitch, action in (
        (low, 45, lambda: None),
        (high, 52, lambda: studio.click("Hear it in place of the song", high)),
    ):
        assert heard_pitch(during(record(page, action, 1.6), 1, 1.5)) == pitch
        expect(item.get_by_role("button", pressed=True)).to_be_visible()
    expect(page.get_by_label("Position in bars")).to_have_text(re.compile(r"^[6-9]\."))  # long after the song's own end
    assert notes_of(studio.song(), 2) == []
    studio.click("Adopt", high)
    expect(high).to_contain_text("Adopted")
    expect(low).to_contain_text("In place of “High”")
    assert {note[1] for note in notes_of(studio.song(), 2)} == {52}
    studio.click("Stop")
    studio.click("Hear it in place of the song", low)
    assert heard_pitch(during(record(page, lambda: None, 1.6), 1, 1.5)) == 45
    studio.click("Adopt", low)
    expect(high).to_contain_text("In place of “Low”")
    assert {note[1] for note in notes_of(studio.song(), 2)} == {45}

    over_http(server, token, ("transport", {"action": "stop"}), ("transport", {"action": "seek", "start": "20"}))
    expect(page.get_by_label("Position in bars")).to_contain_text("20.1")
    studio.click("Listen")
    studio.click("Measure the song")
    expect(page.get_by_role("row", name="Whole mix")).to_contain_text("-", timeout=30_000)
    expect(page.get_by_role("img", name="Short-term loudness")).to_be_visible()

    server.send("DELETE", f"/api/account/tokens/{server.get('/api/account/tokens')[0]['id']}")
    assert server.http.post("/mcp", headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_a_confined_turn_knows_the_brief_and_leaves_a_card(open_page, tmp_path, model):
    with Server(tmp_path / "data", OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")) as server:
        id = server.sign_up().post("/api/projects", title="Sketch")["id"]
        server.edit(id, {"op": "add_track", "name": "Lead"}, {"op": "add_track", "name": "Other"})
        studio = Studio(page := open_page(server), server, id)
        studio.click("Creative brief")
        page.get_by_role("textbox", name="Creative brief").fill("A lullaby for a robot")
        page.get_by_label("Only Lead").check()
        assert studio.song().head.brief == "A lullaby for a robot"
        model.script += [
            Say(calls=[("midi_write", {"track_id": id, "score": "9-10: C4 E4"}) for id in (1, 2)]),
            Say("Done."),
        ]
        page.get_by_label("Message").fill("Write something")
        studio.press("Enter")
        expect(page.get_by_role("log")).to_contain_text("Done.", timeout=20_000)
        assert all(
            words in str(model.requests[0])
            for words in ("lullaby for a robot", "selected tracks [1]", "playhead is at 1:1")
        )
        assert [len(notes_of(studio.song(), id)) for id in (1, 2)] == [4, 0]
        expect(page.get_by_role("figure")).to_contain_text("Lead · bars 9–10")
        wait_for_sound(page)
        studio.click("Show in the Studio")
        assert record(page, lambda: studio.click("Hear from here"), 0.2).max() > 0.005
        expect(page.get_by_label("Position in bars")).to_contain_text("9.")
        studio.click("Take back this edit")
        expect(page.get_by_role("img", name="0 notes of Lead")).to_be_visible()
    assert "Traceback" not in server.output
