"""A OneBot 11 client."""

import json
from itertools import count

from websockets.sync.client import connect

BOT, ME = 10001000, 20002000
numbers = count(-5)


class Client:
    def __init__(self, server, stack):
        self.server, self.stack, self.data = server, stack, {}
        self.adapter = server.post("/api/channels/adapters", name=f"QQ {next(numbers)}", wake_words="ATRI，小助手")
        self.token = server.post(f"/api/channels/adapters/{self.adapter['id']}/token")
        self.api = self.events = self.connect()

    def connect(self, role="Universal", token=None):
        headers = {"X-Self-ID": str(BOT), "X-Client-Role": role, "Authorization": f"Bearer {token or self.token}"}
        url = f"{self.server.url.replace('http', 'ws')}/ws/onebot"
        return self.stack.enter_context(connect(url, additional_headers=headers, proxy=None))

    def change(self, **fields):
        self.server.send(
            "PUT", f"/api/channels/adapters/{self.adapter['id']}", json=self.adapter | fields
        ).raise_for_status()

    def write(self, message, user=ME, group=None, **more):
        place = {"message_type": "group", "group_id": group} if group else {"message_type": "private"}
        event = {"time": 1, "self_id": BOT, "post_type": "message", "message_id": next(numbers), "user_id": user}
        self.events.send(json.dumps(event | place | {"message": message, "sender": {}} | more))

    def read(self, fails=False):
        """The parameters of the next message that is sent. Other actions are answered from `data`."""
        while True:
            asked = json.loads(self.api.recv(90))
            is_sent = asked["action"] in ("send_private_msg", "send_group_msg")
            data = None if fails else {"message_id": 1} if is_sent else self.data.get(asked["action"])
            status = {"status": "ok", "retcode": 0} if data else {"status": "failed", "retcode": 1404}
            self.api.send(json.dumps(status | {"data": data, "echo": asked["echo"]}))
            if is_sent:
                assert ("group_id" if "group" in asked["action"] else "user_id") in asked["params"]
                return asked["params"]

    def text(self):
        return self.read()["message"][-1]["data"]["text"]

    def ask(self, *arguments, **options):
        self.write(*arguments, **options)
        return self.text()
