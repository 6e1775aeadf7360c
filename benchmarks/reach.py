"""What the sandbox, grep, skills and MCP tools cost."""

import json
import random
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.common import heading, scratch_database, wall

SKILL = "---\nname: style-{0}\ndescription: " + "Use this for a song in style {0}. " * 8 + "\n---\n" + "Advice.\n" * 500


def compare(title: str, ours: Callable[[], object], bare: Callable[[], object], runs: int) -> None:
    """In alternation, so that both meet the same load."""
    first, _ = 1000 * wall(ours, 1), bare()
    pairs = [(wall(ours, 1), wall(bare, 1)) for _ in range(runs)]
    own, other = (1000 * median(times) for times in zip(*pairs, strict=True))
    print(
        f"{title}: {own:.1f} ms against {other:.1f} ms ({own - other:+.1f} ms, {own / other:.2f} times); first {first:.0f} ms"
    )


def commands(use: Callable[..., str], root: Path) -> None:
    run = partial(subprocess.run, cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
    compare("bash true", partial(use, "bash", command="true"), partial(run, ["bash", "-c", "true"]), 41)
    words, made = random.Random(0), 0
    for count in (100, 10_000, 30_000):
        for number in range(made, made := count):
            (file := root / f"{number // 100}/{number}.txt").parent.mkdir(exist_ok=True)
            lines = (" ".join(words.choices(["verse", "chorus", "bridge", "hook"], k=8)) for _ in range(60))
            file.write_text("\n".join(lines) + "\ncoda 7" * (number % 200 == 0))
        ours = partial(use, "grep", pattern=r"coda \d")
        assert ours().count("coda") == -(-count // 200)
        compare(f"grep over {count:,} files", ours, partial(run, ["rg", "-n", r"coda \d", "."]), 11)


def turns(root: Path, user: Any) -> None:
    from apps.agent import loop, turns
    from apps.agent.models import Chat, Provider
    from apps.skills.models import McpServer, Skill
    from tests.model_server import KEY, ModelServer, Say

    def turn(user: Any) -> None:
        turns.say(chat := Chat.objects.create(owner=user), "Hello", "key", {})
        loop.advance(chat.runs.get().id)
        assert chat.runs.get().status == "done"

    def report(title: str) -> None:
        compare(f"A turn with {title}", partial(turn, user), partial(turn, without), 31)
        assert all(words in str(model.requests[-2]) for words in ("style-1", "mcp:server3"))

    with ModelServer() as model:
        model.decide = lambda body: Say("Hello.")
        provider = Provider(name="scripted", url=model.url("openai"), shared=True)
        provider.set_key(KEY)
        provider.save()
        provider.offered.create(name="scripted")
        turn(without := type(user).objects.create_superuser("without"))
        schema = {
            "type": "object",
            "properties": {name: {"type": "string", "description": name * 40} for name in "abcd"},
        }
        tools = [{"name": f"tool_{n}", "description": "Does a thing. " * 20, "input_schema": schema} for n in range(50)]
        for n in range(4):
            McpServer.objects.create(
                user=user, name=f"server{n}", url="http://server.invalid", listing={"tools": tools}
            )
        Skill.objects.bulk_create(Skill(user=user, name=f"style-{n}", source=SKILL.format(n)) for n in range(200))
        report("200 stored skills and 200 MCP tools")
        Skill.objects.all().delete()
        for start, end in ((0, 200), (200, 1000)):
            for n in range(start, end):
                (folder := root / f".claude/skills/style-{n}").mkdir(parents=True)
                (folder / "SKILL.md").write_text(SKILL.format(n))
            report(f"{end:,} skills in the workspace and 200 MCP tools")


def main() -> None:
    with scratch_database():
        from apps.accounts.models import User
        from apps.agent.models import Chat, Preferences
        from apps.core.registry import run_tool
        from apps.core.tooling import Call
        from apps.workspace import paths, sandbox

        user = User.owner()
        Preferences.objects.create(user=user, level="auto")
        chat, root = Chat.objects.create(owner=user), Path(paths.root_of(user))

        def use(tool: str, **arguments: object) -> str:
            text, is_error = run_tool(Call(user, "", "", "", chat=chat), tool, json.dumps(arguments))
            assert not is_error, text
            return text

        heading(f"The agent's reach, in {sandbox.kind() or 'no sandbox'}")
        commands(use, root)
        turns(root, user)


if __name__ == "__main__":
    main()
