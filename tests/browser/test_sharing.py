from playwright.sync_api import expect

from tests.band import visitor
from tests.servers import ACCOUNT, Server, until


def test_invite_share_watch_pair_and_take_it_all_away(open_page, tmp_path):
    with Server(tmp_path / "data", "--lan").sign_up() as server:
        owner, guest, phone = open_page(server), open_page(visitor(server)), open_page(visitor(server), width=390)
        owner.goto("/settings/members")
        owner.get_by_role("button", name="Invite").click()
        owner.get_by_role("dialog").get_by_role("textbox").fill("drummer")
        owner.keyboard.press("Enter")
        guest.goto("/setup#" + owner.get_by_role("textbox", name="Link for").input_value().partition("#")[2])
        guest.get_by_label("Name").fill("drummer")
        guest.get_by_label("Password").fill(ACCOUNT["password"])
        guest.get_by_role("button", name="Make my account").click()
        guest.wait_for_url("**/studio/2")

        owner.goto("/studio/1")
        owner.get_by_role("button", name="Share").click()
        with owner.expect_response("**/shares/2"):
            (role := owner.get_by_role("combobox", name="drummer")).select_option("viewer")
        guest.goto("/studio/1")
        guest.get_by_text("View only").wait_for()
        guest.get_by_role("img", name="Also here: owner").wait_for()
        role.select_option("editor")
        expect(guest.get_by_text("View only")).to_have_count(0)
        role.select_option("none")
        guest.wait_for_url("**/projects")

        phone.goto("/remote#" + server.post("/api/account/pairings")["link"].partition("#")[2])
        phone.get_by_role("heading", name="Sign in").wait_for(state="detached")
        until(lambda: any(login["is_paired"] for login in server.get("/api/account/logins")))
        owner.goto("/settings/logins")
        owner.get_by_role("listitem").filter(has_text="Paired").get_by_role("button", name="Revoke").click()
        expect(owner.get_by_role("listitem").filter(has_text="Paired")).to_have_count(0)
        phone.goto("/projects")
        phone.get_by_role("button", name="Sign in").wait_for()
        for page, refusal in ((guest, "is not yours"), (phone, "Unauthorized")):  # asked for as it lost its access
            page.errors[:] = [error for error in page.errors if refusal not in error]
