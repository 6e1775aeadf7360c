import pytest

from tests.browser.chromium import CHROMIUM, RECORDER, Studio, chromium, new_page
from tests.servers import Server


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH or in ATRI_TEST_CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("studio") / "data") as server:
        yield server.sign_up()
    assert "Traceback" not in server.output


@pytest.fixture
def open_page(browser):
    pages = []

    def open_page(server, **options):
        pages.append(new_page(browser, server, **options))
        pages[-1].add_init_script(RECORDER)
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture
def studio(server, open_page):
    """A song with three notes in one clip on a violin, and an empty second track."""
    id = server.post("/api/projects", title="Sketch")["id"]
    violin = {"op": "add_track", "name": "Violin", "instrument": {"kind": "sampler", "program": 40}}
    score = {"op": "write_score", "track_id": 1, "score": "1: C4 r E4 | @1.1 G4"}
    server.edit(id, violin, {"op": "add_track", "name": "Second"}, score)
    return Studio(open_page(server), server, id)
