"""Getting an answer from a model: trying again, and counting the cost."""

import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from django.conf import settings
from django.db import connection, transaction

from apps.accounts.models import User
from apps.agent import providers
from apps.agent.models import Chat, Message, Model, Run, Spend
from apps.agent.providers import ProviderError
from apps.agent.transcript import tokens_in, tokens_of
from apps.agent.wires import Listener, Reply, Request
from apps.core.background import POLL_SECONDS
from apps.core.prepared import increase, insert

ATTEMPTS, LONGEST_WAIT = 6, 600
STALE_REASONING = re.compile(r"signature|encrypted|thinking.{0,20}block|item .{0,80}reasoning", re.IGNORECASE)


@dataclass
class Asker:
    """`meanwhile` may raise to cancel. `again` hears why a request is made anew."""

    user: User
    run: Run | None = None
    meanwhile: Callable[[], object] = lambda: None
    again: Callable[[str], None] = lambda trouble: None
    listener: Listener = lambda part, words: None
    heard: dict[str, str] = field(default_factory=dict)  # by part
    attempts: int = ATTEMPTS

    def ask(self, request: Request) -> Reply:
        """It may change the request, to leave out what the provider refuses."""
        for attempt in count(1):
            request.model.check_cap(self.user)
            try:
                return self._once(request)
            except ProviderError as error:
                if _mend(request, error):
                    continue
                pause = settings.RETRY_SECONDS * 2 ** (attempt - 1) * random.uniform(0.75, 1)
                pause = pause if error.wait is None else error.wait
                if not error.may_pass or attempt >= self.attempts or pause > LONGEST_WAIT:
                    raise
                self.again(f"Trying again in {pause:.0f} s. {error}")
                until = time.monotonic() + pause
                while (left := until - time.monotonic()) > 0:
                    time.sleep(min(left, POLL_SECONDS))
                    self.meanwhile()
        raise AssertionError

    def text(self, model: Model, system: str, message: Message) -> str:
        """For ATRI's own questions, which need no tools."""
        self.ask(Request(model, system, lambda: [message]))
        return self.heard["text"].strip()

    def _once(self, request: Request) -> Reply:
        """A reply that broke off or was stopped is paid for too, by estimate."""
        reply, self.heard = Reply(), {"text": "", "thinking": ""}

        def listen(part: str, words: str) -> None:
            self.heard[part] += words
            self.listener(part, words)  # type: ignore[arg-type]

        def meanwhile() -> None:
            self.meanwhile()
            if not connection.in_atomic_block:  # others may use it while the model writes
                connection.close()

        try:
            reply = providers.stream(request, listen, meanwhile)
            return reply
        finally:
            if not reply.usage.get("input") and (any(self.heard.values()) or reply.stop):
                said = [*self.heard.values(), *(call["arguments"] for call in reply.calls)]
                asked = tokens_in(request.system) + sum(map(tokens_of, request.messages()))
                reply.usage = {"input": asked, "output": tokens_in("".join(said)), "estimated": 1}
            if reply.usage:
                self._pay(request.model, {"output": 0} | reply.usage)

    @transaction.atomic
    def _pay(self, model: Model, usage: dict[str, int]) -> None:
        tokens, cost = usage["input"] + usage["output"], model.cost(usage)
        insert(Spend(user=self.user, provider_id=model.provider.pk, model=model.name, tokens=tokens, cost=cost))
        for run in filter(None, [self.run and self.run.parent, self.run]):
            increase(Chat, run.chat_id, tokens=tokens, cost=cost)
            increase(Run, run.id, tokens=tokens, cost=cost)


def _mend(request: Request, error: ProviderError) -> bool:
    if error.code != 400:
        return False
    if "temperature" in str(error) and request.temperature is not None:
        request.temperature = None
    elif STALE_REASONING.search(str(error)) and any(map(request.opaque, request.messages())):
        request.plain_until = max(message.id for message in request.messages())
    else:
        return False
    return True
