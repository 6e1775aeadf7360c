"""The full-screen terminal client."""

from collections.abc import Coroutine
from contextlib import aclosing
from typing import Any, Literal

from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.events import Paste
from textual.suggester import SuggestFromList
from textual.widgets import Collapsible, Footer, Input, Static

from apps.connectors import wording
from apps.connectors.chat_api import TransportKey
from apps.connectors.pipeline import Incoming
from apps.connectors.terminal.dialogs import Question, Sessions, literal
from apps.connectors.terminal.links import Link
from apps.connectors.terminal.log import Log
from apps.connectors.terminal.plain import meter, printable
from apps.core.errors import EXPECTED
from apps.core.tooling import Json

WELCOME = "Ask for a song, or a change to one. /help lists the commands."


class Box(Input):
    def _on_paste(self, event: Paste) -> None:
        """Input would keep only the first line."""
        event.prevent_default().stop()
        self.replace(" ".join(event.text.splitlines()), *self.selection)


class ChatApp(App[None]):
    ENABLE_COMMAND_PALETTE, AUTO_FOCUS = False, "Box"
    CSS = "#meter { padding: 0 2; } #meter, .quiet, .arguments { color: $text-muted; }"
    BINDINGS = [
        Binding("escape", "interrupt", "Stop turn"),
        Binding("ctrl+n", "open", "New"),
        Binding("ctrl+o", "sessions", "Open"),
        Binding("ctrl+t", "fold", "Tools"),
        Binding("f5", "transport('play')", "Play"),
        Binding("f6", "transport('stop')", "Pause"),
        Binding("f7", "transport('rewind')", "Top"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
    ]

    def __init__(self, link: Link, session: int | None) -> None:
        super().__init__()
        self.link, self.session = link, session
        self.messages, self.status = Log(), Static(id="meter")
        self.box = Box(placeholder="Message, or / for commands", max_length=100_000, select_on_focus=False)
        self.used: Json = {}
        self.waiting: Json | None = None

    def compose(self) -> ComposeResult:
        yield from (self.messages, self.status, self.box, Footer())

    def on_mount(self) -> None:
        self.attempt(self.learn_commands(), "setup")
        self.action_open(self.session)

    def attempt(self, work: Coroutine[Any, Any, None], group: str = "chat", draft: str = "") -> None:
        """A refusal is shown, and a message that it turned away goes back into the box."""

        async def guarded() -> None:
            try:
                await work
            except EXPECTED as error:
                self.notify(printable(str(error)), severity="error", markup=False)
                self.box.value = self.box.value or draft
                self.show_status("")

        self.run_worker(guarded(), group=group)

    async def learn_commands(self) -> None:
        names = sorted([*await self.link.commands(), "sessions", "quit"])
        self.box.suggester = SuggestFromList([f"/{name}" for name in names])

    def show_status(self, state: str) -> None:
        parts = (f"Session {self.session}" if self.session else "New session", self.used and meter(self.used), state)
        self.status.update(literal(" · ".join(str(part) for part in parts if part)))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text, self.box.value = event.value.strip(), ""
        if text == "/quit":
            self.exit()
        elif text == "/sessions":
            self.action_sessions()
        elif text:
            self.attempt(self.converse(Incoming(message=text, session=self.session)), draft=text)
        elif self.waiting:
            self.ask(self.waiting)

    async def converse(self, incoming: Incoming) -> None:
        """A message that steers a running turn follows it too, which the log takes in its stride."""
        texts: dict[tuple[int, int], str] = {}
        self.waiting = None
        async with aclosing(self.link.converse(incoming)) as events:
            async for event in events:
                if event["type"] == "session":
                    if incoming.session not in (None, event["session"]):
                        return self.action_open(event["session"])
                    self.session = event["session"]
                    self.show_status("working…")
                    if incoming.message:
                        await self.messages.add(incoming.message, "user")
                elif event["type"] == "text":
                    key = event["message"], event["attempt"]
                    texts[key] = texts.get(key, "") + event["text"]
                    await self.messages.show_text(*key, event["role"], texts[key])
                elif event["type"] == "done":
                    self.used = event
                    self.show_status("waits for you: press Enter" if event["waiting"] else "")
                    if event["waiting"] and not self.waiting:
                        self.ask(event["waiting"][0])
                else:
                    await self.messages.show_call(event["message"], event)

    def ask(self, waiting: Json) -> None:
        def answered(words: str | None) -> None:
            if words and self.session:
                self.attempt(self.converse(wording.response_to(waiting, words, self.session)))

        self.waiting = waiting
        self.push_screen(Question(waiting), answered)

    def action_open(self, session: int | None = None) -> None:
        async def load() -> None:
            chat = await self.link.read(session) if session else {"messages": []}
            self.session, self.used, self.waiting = session, chat if session else {}, None
            await self.messages.clear()
            for message in chat["messages"]:
                await self.messages.show_message(message)
            if not chat["messages"]:
                await self.messages.add(WELCOME, "quiet")
            self.show_status("")
            if session:
                await self.converse(Incoming(session=session))

        self.workers.cancel_group(self, "chat")
        self.session = None
        self.attempt(load())

    def action_sessions(self) -> None:
        async def choose() -> None:
            if chosen := await self.push_screen_wait(Sessions(await self.link.sessions())):
                self.action_open(int(chosen))

        self.attempt(choose(), "keys")

    def action_interrupt(self) -> None:
        async def stop(session: int) -> None:
            await self.link.stop(session)
            self.waiting = None
            self.show_status("")

        if self.session:
            self.attempt(stop(self.session), "keys")

    def action_transport(self, action: Literal["play", "stop", "rewind"]) -> None:
        self.attempt(self.link.press(TransportKey(action=action, session=self.session)), "keys")

    def action_fold(self) -> None:
        folds = list(self.messages.query(Collapsible))
        are_open = not any(fold.collapsed for fold in folds)
        for fold in folds:
            fold.collapsed = are_open

    def action_page(self, step: int) -> None:
        (self.messages.scroll_page_up if step < 0 else self.messages.scroll_page_down)()
