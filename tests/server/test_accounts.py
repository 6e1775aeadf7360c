from datetime import timedelta
from io import BytesIO

import pytest
from django.test import Client
from django.utils import timezone

from apps.accounts import attempts, links, quotas
from apps.accounts.models import Attempt, Token, User
from apps.agent import leases, turns
from apps.agent.models import Chat
from apps.core import jobs
from apps.core.errors import BusyError, ForbiddenError, FullError
from apps.core.models import Job
from apps.music.edits.head import UpdateSong
from apps.projects import assets, sharing
from apps.projects.models import Asset, Project
from apps.projects.writing import Author, commit
from tests.band import wav
from tests.server.turns import say

JSON, PASSWORD = "application/json", "four-bars-rest"


def client_of(user):
    (client := Client()).force_login(user)
    return client


@pytest.fixture
def boss(db):
    return client_of(User.objects.create_superuser("boss", welcomed=True))


@pytest.fixture
def friend(db):
    return User.objects.create_user("friend", password=PASSWORD, welcomed=True)


def log_in(name="friend", password=PASSWORD, **more):
    return Client().post("/api/account/login", {"username": name, "password": password}, JSON, **more)


def set_up(link, name="drummer"):
    return Client().post(
        "/api/account/setup", {"username": name, "password": PASSWORD, "token": link.partition("#")[2]}, JSON
    )


def with_sound(project, user):
    asset = assets.add(user, "hit.wav", BytesIO(wav()))
    audio = {"file": {"hash": asset.hash, "name": asset.name}, "seconds": asset.seconds}
    edits = [
        {"op": "add_track", "kind": "audio"},
        {"op": "add_clip", "track_id": 2, "start": 0, "length": 13440, "audio": audio},
    ]
    done = client_of(user).post(f"/api/projects/{project.id}/edits", {"key": "sound", "edits": edits}, JSON)
    assert done.status_code == 200, done.json()
    return asset


def test_an_invitation_works_once_and_expires(boss):
    link = boss.post("/api/account/members", {"username": " drummer "}, JSON).json()
    assert "already exists" in boss.post("/api/account/members", {"username": "Drummer"}, JSON).json()["detail"]
    assert "already exists" in set_up(link, "BOSS").json()["detail"]
    assert set_up(link).json() == {"username": "drummer", "is_owner": False, "needs_setup": False}
    assert (set_up(link).status_code, log_in("Drummer ").status_code) == (403, 200)
    late = boss.post("/api/account/members", {"username": "late"}, JSON).json()
    Token.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert set_up(late, "late").status_code == 403


def test_a_reset_ends_the_password_the_logins_and_the_tokens(boss, friend):
    old, secret = client_of(friend), Token.issue(friend, Token.Kind.PERSONAL)
    link = boss.post(f"/api/account/members/{friend.id}/reset").json()
    assert (old.get("/api/projects").status_code, log_in().status_code) == (401, 403)
    assert not Token.holder(secret, Token.Kind.PERSONAL)
    assert (set_up(link, "friend").status_code, log_in().status_code) == (200, 200)


def test_a_new_password_keeps_this_login_alone_and_logins_can_be_ended(friend):
    here, phone, laptop = (client_of(friend) for _ in range(3))
    other = next(each["id"] for each in phone.get("/api/account/logins").json() if each["is_current"])
    here.delete(f"/api/account/logins/{other}")
    assert [each.get("/api/projects").status_code for each in (here, phone, laptop)] == [200, 401, 200]
    assert here.post("/api/account/password", {"old": "wrong", "new": "seven-eight-time"}, JSON).status_code == 403
    assert here.post("/api/account/password", {"old": PASSWORD, "new": "seven-eight-time"}, JSON).status_code == 204
    assert [each.get("/api/projects").status_code for each in (here, laptop)] == [200, 401]
    assert len(here.get("/api/account/logins").json()) == 1


def test_guesses_are_limited_without_locking_the_member_out_elsewhere(friend, client):
    for number in range(attempts.MOST_FOR_BOTH):
        assert log_in(password="guess", HTTP_X_FORWARDED_FOR=f"192.0.2.{number}").status_code == 403
    assert (log_in("FRIEND").status_code, log_in(REMOTE_ADDR="192.0.2.7").status_code) == (429, 200)
    assert client.post("/admin/login/", {"username": "friend", "password": PASSWORD}).url == "/"
    Attempt.objects.update(made=timezone.now() - timedelta(minutes=attempts.MINUTES + 1))
    assert log_in().status_code == 200


def test_a_code_pairs_one_device_and_expires(friend, settings):
    settings.PUBLIC_URL = "https://desk.local:6186"
    link, late = client_of(friend).post("/api/account/pairings").json()["link"], links.to_pair(friend, "")
    assert link.startswith("https://desk.local:6186/remote#pair=")
    phone, body = Client(), {"token": link.partition("=")[2]}
    assert [each.post("/api/account/pair", body, JSON).status_code for each in (phone, Client())] == [200, 403]
    assert [each["is_paired"] for each in phone.get("/api/account/logins").json() if each["is_current"]] == [True]
    Token.objects.update(expires=timezone.now())
    assert Client().post("/api/account/pair", {"token": late.partition("=")[2]}, JSON).status_code == 403


def test_disabling_stops_runs_and_jobs_and_keeps_the_work(boss, user, page, chat, project):
    run, job = say(chat), jobs.start(user, "builtins.list", "renders")
    (terms,) = boss.get("/api/account/members").json()
    boss.put(f"/api/account/members/{user.id}", terms | {"is_active": False}, JSON)
    assert (chat.runs.get(id=run.id).status, Job.objects.get(id=job.id).state) == ("stopped", "cancelled")
    assert page.get("/api/projects").status_code == 401
    with pytest.raises(ForbiddenError):
        say(chat)
    boss.put(f"/api/account/members/{user.id}", terms, JSON)
    assert len(client_of(user).get("/api/projects").json()) == 1


def test_a_removed_member_s_shared_project_passes_on_with_its_sounds(boss, user, friend, project, workspace, use):
    asset = with_sound(project, user)
    sharing.share(project, friend, "editor")
    use("project", action="create", title="Private")
    assert boss.delete(f"/api/account/members/{user.id}").status_code == 204
    assert list(Project.objects.values_list("id", "owner")) == [(project.id, friend.id)]
    assert list(Asset.objects.values_list("hash", "owner", "used_in")) == [(asset.hash, friend.id, project.id)]


@pytest.mark.parametrize("role", ["viewer", None])
def test_losing_a_project_stops_the_runs_on_it_alone(project, friend, role, django_capture_on_commit_callbacks):
    sharing.share(project, friend, "editor")
    commit(project, Author(friend), [UpdateSong(title="Ours")])
    on_it, elsewhere = (
        Chat.objects.create(owner=friend, state=state) for state in ({"project": project.id}, {"project": 0})
    )
    for chat in (on_it, elsewhere):
        turns.say(chat, "Go", "key", {})
    with django_capture_on_commit_callbacks(execute=True):
        sharing.share(project, friend, role)
    assert [chat.runs.get().status for chat in (on_it, elsewhere)] == ["stopped", "active"]
    with pytest.raises(ForbiddenError):
        commit(project, Author(friend), [UpdateSong(title="Mine")])


def test_a_viewer_s_copy_keeps_its_sounds_when_the_original_goes_for_good(project, user, page, friend):
    asset = with_sound(project, user)
    sharing.share(project, friend, "viewer")
    copy = client_of(friend).post(f"/api/projects/{project.id}/duplicate", {"title": "Mine"}, JSON).json()
    assert page.delete(f"/api/projects/{project.id}/remains").status_code == 404
    page.delete(f"/api/projects/{project.id}")
    page.delete(f"/api/projects/{project.id}/remains")
    assert quotas.storage_used(user) == 0
    assert client_of(friend).get(f"/api/projects/{copy['id']}/assets/{asset.hash}/peaks").status_code == 200


def test_storage_counts_files_sounds_and_history(user, project, workspace):
    user.storage_mb, history = 1, quotas.storage_used(user)
    (workspace / "take").write_bytes(bytes(2**20 - history - 10))
    assert history > 0
    quotas.check_storage(user, 10)
    with pytest.raises(FullError, match="past 1 MB"):
        assets.add(user, "hit.wav", BytesIO(wav()))


def test_runs_past_the_quota_wait_and_other_people_s_do_not(user, friend):
    User.objects.update(most_runs=1)
    first, second, other = (say(Chat.objects.create(owner=owner)) for owner in (user, user, friend))
    with leases.hold(first.id) as held, leases.hold(second.id) as waiting, leases.hold(other.id) as free:
        assert (bool(held), bool(waiting), bool(free)) == (True, False, True)
    turns.stop(first.chat)
    with leases.hold(second.id) as held:
        assert held


def test_jobs_past_the_quota_wait_and_a_long_queue_is_refused(user):
    *going, last = (jobs.start(user, "builtins.list", "renders") for _ in range(jobs.MOST_WAITING))
    Job.objects.filter(id__in=[job.id for job in going[: user.most_jobs]]).update(is_held=True)
    jobs.run(last.id)
    assert Job.objects.get(id=last.id).tries == 0
    with pytest.raises(BusyError):
        jobs.start(user, "builtins.list", "renders")
    with quotas.rendering(user), quotas.rendering(user), pytest.raises(BusyError), quotas.rendering(user):
        pass
