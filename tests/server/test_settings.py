import pytest

from apps.agent.models import Provider
from tests.model_server import KEY, Say

JSON = "application/json"
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("kind", ["responses", "anthropic"])
def test_the_owner_adds_a_provider_lists_its_models_tests_one_and_shares_it(admin_client, page, model, kind):
    def post(path, body=None):
        return admin_client.post(f"/api/settings/{path}", body or {}, JSON)

    fields = {"name": "Main", "kind": kind, "url": model.url(kind)}
    made = post("providers", fields | {"api_key": KEY}).json()
    assert (made["has_key"], KEY in str(made) + str(Provider.objects.values().get())) == (True, False)
    priced, _ = post(f"providers/{made['id']}/models").json()
    assert (priced["window"], priced["input_price"], priced["output_price"]) == (64_000, 3, 15)
    id = post("models", priced | {"provider_id": made["id"]}).json()["id"]
    model.script += [Say("Yes"), Say("Down for the night", status=503)]
    assert post(f"models/{id}/test").json() > 0
    assert "Down for the night" in post(f"models/{id}/test").json()["detail"]

    url = f"/api/settings/providers/{made['id']}"
    assert (
        "tied to its address" in admin_client.put(url, fields | {"url": "http://localhost:9/v1"}, JSON).json()["detail"]
    )
    assert page.get("/api/chats/offer").json()["models"] == []
    assert page.put("/api/settings/preferences", {"model_id": id}, JSON).status_code == 404
    admin_client.put(url, fields | {"shared": True}, JSON)
    assert (page.get("/api/chats/offer").json()["usual"], Provider.objects.get().key()) == (id, KEY)
    assert page.get("/api/settings/providers").status_code == page.delete(url).status_code == 403


def test_the_admin_keeps_a_key_encrypted_unseen_and_tied_to_its_address(admin_client):
    form = {"name": "Main", "kind": "openai", "preset": "other", "url": "http://localhost:9/v1"}
    form |= {"offered-TOTAL_FORMS": 0, "offered-INITIAL_FORMS": 0}
    admin_client.post("/admin/agent/provider/add/", form | {"api_key": "sk-very-secret"})
    url = f"/admin/agent/provider/{Provider.objects.get().id}/change/"
    assert "sk-very-secret" not in str(Provider.objects.values().get()) + admin_client.get(url).text
    admin_client.post(url, form | {"name": "Other"})
    assert (Provider.objects.get().name, Provider.objects.get().key()) == ("Other", "sk-very-secret")
    assert "tied to its address" in admin_client.post(url, form | {"url": "http://localhost:10/v1"}).text
    for name in ("preferences", "rule", "schedule", "decision", "spend"):
        assert admin_client.get(f"/admin/agent/{name}/").status_code == 200


def test_only_the_owner_makes_rules_for_everyone(page):
    rule = {"effect": "deny", "tool": "bash", "for_everyone": True}
    assert "Only the owner" in page.post("/api/settings/rules", rule, JSON).json()["detail"]
