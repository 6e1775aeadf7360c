"""Scores a real model on the graded requests. The provider comes from the variables that `atri` itself reads."""

import click

from benchmarks.common import scratch_database


@click.command()
@click.option("--trials", default=3, show_default=True)
@click.argument("names", nargs=-1)
def main(trials: int, names: tuple[str, ...]) -> None:
    with scratch_database():
        results = {name: [passes(name) for _ in range(trials)] for name in names or all_names()}
    for name, own in results.items():
        print(f"{name}: {sum(own)} of {trials}")
    print(f"{sum(map(sum, results.values()))} of {trials * len(results)} trials passed.")


def all_names() -> list[str]:
    from benchmarks.graded import REQUESTS

    return list(REQUESTS)


def passes(name: str) -> bool:
    from apps.accounts.models import User
    from apps.agent import loop, subagents, turns
    from apps.agent.models import Chat, Model, Run
    from apps.projects import creation, store
    from apps.projects.writing import Author
    from benchmarks.graded import REQUESTS, start

    if not Model.offered_to(User.owner()):
        raise click.ClickException("Set OPENAI_API_KEY, ANTHROPIC_API_KEY, or a base URL and a model.")
    project, chat = creation.create(Author(owner := User.owner()), start()), Chat.objects.create(owner=owner)
    turns.say(chat, REQUESTS[name].prompt, name, {"project": project.id})
    while active := Run.objects.filter(status=Run.Status.ACTIVE).first():  # with its subagents, one after another
        loop.advance(active.id)
        subagents.hear(chat.id)
    if chat.runs.get().status == "failed":
        print(f"{name}: {chat.messages.latest('id').text}")
    return REQUESTS[name].grade(start(), store.load(project)[0])


if __name__ == "__main__":
    main()
