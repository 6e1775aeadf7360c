"""Search and fetch, against sites that these tests start on loopback."""

import gzip
import json

import pytest

from apps.core import outbound, registry
from apps.workspace.models import WebSettings
from tests.model_server import Say
from tests.server import reach
from tests.server.reach import send
from tests.server.test_workspace import PDF
from tests.server.turns import respond, results, turn
from tests.sites import site

agent, owner = reach.agent, reach.owner


@pytest.fixture
def allowed(db):
    with site() as server:
        WebSettings.objects.create(private=server.url)
        yield server


def test_only_addresses_of_the_internet_are_public():
    """Nothing is connected to."""
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fd00::1 fe80::1 fec0::1"
    private += " ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert list(filter(outbound.is_public, private.split())) == []
    assert all(map(outbound.is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def test_a_private_address_is_refused_also_behind_a_name_or_a_redirect(agent, allowed):
    with site() as private:
        allowed.pages["/on"] = (302, {"Location": private.url}, b"")
        for url in (private.url, f"http://localhost:{private.server_port}", f"{allowed.url}/on"):
            assert "private address" in agent("web_fetch", url=url, fails=True)
        assert private.asked == []
    for url in ("file:///a.txt", "waltz", "http://", "http://a:b@127.0.0.1:1", "http://[::1"):
        assert "whole address" in agent("web_fetch", url=url, fails=True)


def test_pages_are_read_as_text(agent, allowed):
    html = (
        "<html><script>var hidden</script><body><article><h1>和弦</h1><p>"
        + "这是关于和弦进行的文章。" * 30
        + "</p></article>"
    )
    allowed.pages |= {
        "/a": (200, {"Content-Type": "text/html; charset=gbk"}, html.encode("gbk")),
        "/b": (301, {"Location": "/a"}, b""),
        "/c": (200, {}, PDF),
        "/loop": (302, {"Location": "/loop"}, b""),
        "/away": (302, {"Location": f"http://localhost:{allowed.server_port}/"}, b""),
    }
    text = agent("web_fetch", url=f"{allowed.url}/b")
    assert ("和弦进行" in text, "hidden" in text, "<p>" in text) == (True, False, False)
    assert "Lead sheet" in agent("web_fetch", url=f"{allowed.url}/c")
    for path, words in {"loop": "too many", "away": "another domain", "none": "404"}.items():
        assert words in agent("web_fetch", url=f"{allowed.url}/{path}", fails=True)


@pytest.mark.django_db(transaction=True)
def test_a_fetch_asks_once_for_each_domain(model, one_wire, chat, allowed):
    urls = [allowed.url, f"{allowed.url}/?again", f"http://localhost:{allowed.server_port}"]
    model.script += [Say(calls=[("web_fetch", {"url": url})]) for url in urls]
    assert (turn(chat).status, allowed.asked) == ("asking", [])
    respond(chat, "once")
    assert ["waltz" in (each or "") for each in results(chat)] == [True, True, False]
    assert chat.runs.last().status == "asking"


def test_tavily_gets_the_owners_key_and_nobody_else_does(agent, page, owner):
    with site() as tavily:
        tavily.pages["/search"] = (
            200,
            {},
            b'{"results": [{"title": "Waltz", "url": "http://a.test", "content": "3/4"}]}',
        )
        saved = send(page, "put", "/api/files/web", engine="tavily", url=tavily.url, api_key="tvly-1")
        assert (saved.json()["has_key"], b"tvly" in saved.content) == (True, False)
        assert "Waltz\nhttp://a.test\n3/4" in agent("web_search", query="waltz")
        _, headers, body = tavily.asked[0]
        assert (headers["Authorization"], json.loads(body)["query"]) == ("Bearer tvly-1", "waltz")
    owner.is_superuser = False
    owner.save()
    assert send(page, "put", "/api/files/web", engine="ddgs", url=tavily.url).status_code == 403


def test_a_search_needs_no_key(agent, allowed, monkeypatch):
    from ddgs.engines import ENGINES
    from ddgs.engines.duckduckgo import Duckduckgo

    monkeypatch.setitem(ENGINES, "text", {"duckduckgo": Duckduckgo})
    monkeypatch.setattr(Duckduckgo, "search_url", f"{allowed.url}/html")
    monkeypatch.setattr("ddgs.ddgs.DDGS._get_engines", lambda *_: [Duckduckgo()])
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    found = b'<html><div class="result__body"><h2>Waltz</h2><a href="http://a.test/">In three</a></div></html>'
    allowed.pages["/html"] = (200, {"Content-Type": "text/html"}, found)
    assert "Waltz\nhttp://a.test/\nIn three" in agent("web_search", query="waltz")


def test_a_response_counts_as_large_as_it_unpacks(agent, allowed):
    headers = {"Content-Type": "text/plain", "Content-Encoding": "gzip"}
    allowed.pages |= {f"/{size}": (200, headers, gzip.compress(b"waltz " * size)) for size in (9, 2**21)}
    assert "waltz waltz" in agent("web_fetch", url=f"{allowed.url}/9")
    assert "over 10 MB" in agent("web_fetch", url=f"{allowed.url}/{2**21}", fails=True)


@pytest.mark.parametrize(
    ("tool", "subject"), [(" Web_Fetch ", "WWW.Waltz.invalid "), ("web_*", "https://waltz.invalid/")]
)
def test_a_rule_holds_however_it_was_typed(agent, page, tool, subject):
    """Nothing is connected to."""
    send(page, "post", "/api/settings/rules", effect="deny", tool=tool, subject=subject)
    assert "rule denies" in registry.prepare(agent.fresh(), "web_fetch", '{"url": "https://www.waltz.invalid/a"}').text
    refused = send(page, "post", "/api/settings/rules", effect="deny", tool=tool, subject="waltz.invalid/a")
    assert "without a path" in refused.json()["detail"]
