"""A chat's messages in the terminal. Showing an event twice changes nothing."""

from textual.containers import VerticalScroll
from textual.widgets import Collapsible, Markdown, Static

from apps.connectors.terminal.dialogs import literal
from apps.connectors.terminal.plain import gist, printable
from apps.core.tooling import Json


class Log(VerticalScroll):
    DEFAULT_CSS = """
    Log { padding: 0 1; }
    Log .user { margin-top: 1; padding: 0 1; border-left: outer $primary; background: $boost; }
    Log .quiet, Log Markdown { margin-top: 1; padding: 0 1; }
    Log Markdown > *:last-child { margin-bottom: 0; }
    Log Collapsible { padding: 0; border: none; background: transparent; }
    Log .failed CollapsibleTitle { color: $error; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[int, tuple[int, str, Markdown | Static]] = {}
        self.calls: dict[tuple[int, str], Collapsible] = {}

    async def clear(self) -> None:
        self.texts, self.calls = {}, {}
        await self.remove_children()

    async def add(self, text: str, style: str) -> None:
        await self.mount(Static(literal(text), classes=style))
        self.anchor()

    async def show_text(self, id: int, attempt: int, role: str, text: str) -> None:
        """`text` is all of the message so far."""
        if id not in self.texts:
            self.texts[id] = 0, "", Markdown() if role == "assistant" else Static(classes="quiet")
            await self.mount(self.texts[id][2])
        (tried, old, widget), text = self.texts[id], printable(text)
        if (attempt, len(text)) <= (tried, len(old)):
            return
        self.texts[id] = attempt, text, widget
        if isinstance(widget, Static):
            widget.update(literal(text))
        else:
            await (widget.append(text[len(old) :]) if text.startswith(old) else widget.update(text))

    async def show_call(self, message: int, call: Json) -> None:
        if not (fold := self.calls.get((message, call["id"]))):
            body = Static(literal(call.get("arguments", "")), classes="arguments"), Static(classes="result")
            fold = self.calls[message, call["id"]] = Collapsible(*body, title=literal(f"{call['name']} …").markup)
            await self.mount(fold)
        if "result" in call:
            fold.title = literal(
                f"{call['name']} {'✗' if call['is_error'] else '✓'} {gist(call['result'])[:60]}"
            ).markup
            fold.set_class(call["is_error"], "failed")
            fold.query_one(".result", Static).update(literal(call["result"]))

    async def show_message(self, message: Json) -> None:
        if message["role"] == "user":
            await self.add(message["text"], "user")
        elif message["text"] and message["role"] != "summary":
            await self.show_text(message["id"], message["attempt"], message["role"], message["text"])
        for call in message["calls"]:
            await self.show_call(message["id"], call)
