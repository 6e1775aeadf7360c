"""What the terminal client asks over the chat."""

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from apps.connectors import wording
from apps.connectors.terminal.plain import printable
from apps.core.tooling import Json


def literal(text: str) -> Content:
    """Neither markup nor control codes."""
    return Content(printable(text))


class Dialog(ModalScreen[str]):
    BINDINGS = [("escape", "dismiss('')", "Close")]
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > Vertical { width: 90%; max-width: 100; height: auto; padding: 0 1; border: round $primary; background: $surface; }
    Dialog VerticalScroll { height: auto; max-height: 50vh; }
    Dialog OptionList { max-height: 70vh; }
    """


class Question(Dialog):
    """The answer is typed and entered, so that keys meant for the chat cannot approve anything."""

    AUTO_FOCUS = "Input"

    def __init__(self, waiting: Json) -> None:
        super().__init__()
        self.waiting = waiting

    def compose(self) -> ComposeResult:
        is_approval = self.waiting["kind"] not in ("question", "mode")
        with Vertical():
            with VerticalScroll():
                yield Static(literal(wording.question_of(self.waiting)))
                if is_approval:
                    yield Static(literal(self.waiting["arguments"]), classes="quiet")
            hint = (
                "A number, or your own words" if self.waiting["kind"] == "question" else "y, n, or what to do instead"
            )
            yield Input(placeholder=hint, max_length=100_000)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if event.value.strip():
            self.dismiss(event.value)


class Sessions(Dialog):
    AUTO_FOCUS = "OptionList"

    def __init__(self, sessions: list[Json]) -> None:
        super().__init__()
        self.sessions = sessions

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static("Sessions" if self.sessions else "There are no sessions yet.")
            yield OptionList(*(Option(literal(f"{s['id']:>4}  {s['title']}"), str(s["id"])) for s in self.sessions))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option.id)
