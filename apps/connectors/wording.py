"""For channels that have only words: wake words, and questions and approvals put and answered in words."""

import re
from difflib import SequenceMatcher

from apps.agent import turns
from apps.connectors.pipeline import Incoming
from apps.core.tooling import Json

ANSWERS = {
    "once": ("y", "yes", "ok", "okay", "allow", "go ahead", "是", "好", "好的", "可以", "同意", "允许"),
    "chat": ("a", "always", "总是", "一直允许"),
    "reject": ("n", "no", "否", "不", "不要", "不行", "拒绝"),
}
PUNCTUATION = " \t\n,.:;!?，。：；！？、"
HEARD_ALIKE = 0.8


def woken(text: str, wake_words: list[str]) -> str | None:
    """What follows the wake word that a written message begins with. None if it begins with none."""
    for word in sorted(filter(None, map(str.strip, wake_words)), key=len, reverse=True):
        if found := re.match(rf"\s*{re.escape(word)}(?!(?<=[a-z0-9])[a-z0-9])", text, re.IGNORECASE):
            return text[found.end() :].lstrip(PUNCTUATION)
    return None


def woken_by_ear(text: str, wake_word: str) -> str | None:
    """What was said after the wake word. A recogniser spells as it likes, so a near match counts if it begins alike."""
    wanted, words = (
        re.sub(r"[\W_]", "", wake_word).casefold(),
        list(re.finditer(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text)),
    )
    starts = (at for at, word in enumerate(words) if word[0].casefold()[0] == wanted[:1])
    spans = [(first, last) for first in starts for last in range(first, min(first + 8, len(words)))]

    def likeness(span: tuple[int, int]) -> float:
        return SequenceMatcher(
            None, wanted, "".join(word[0] for word in words[span[0] : span[1] + 1]).casefold()
        ).ratio()

    if not spans or likeness(best := max(spans, key=likeness)) < HEARD_ALIKE:
        return None
    return text[words[best[1]].end() :].lstrip(PUNCTUATION)


def question_of(waiting: Json) -> str:
    """What a turn waits for, for a channel that has only words."""
    if waiting["kind"] == "question":
        choices = (f"{number}. {choice}" for number, choice in enumerate(waiting["choices"], 1))
        return "\n".join([waiting["question"], *choices])
    if waiting["kind"] == "mode":
        return f"{waiting['plan']}\nChange the mode to {waiting['mode']}? Answer yes or no.".strip()
    about = "; ".join(waiting.get("subjects") or ()) or waiting["arguments"]
    return (
        f"Allow {waiting['name']}: {about}\nAnswer {'yes, no or always' if waiting.get('remembered') else 'yes or no'}."
    )


def is_plain_answer(words: str) -> bool:
    plain = words.strip(PUNCTUATION).casefold()
    return plain.isdecimal() or any(plain in said for said in ANSWERS.values())


def response_to(waiting: Json, words: str, session: int) -> Incoming:
    """Any words but a plain yes leave an approval refused, and go to the model as the reason."""
    plain, choices = words.strip(PUNCTUATION).casefold(), dict(enumerate(waiting.get("choices", ()), 1))
    fields: Json = {"decision": "respond", "text": words}
    if waiting["kind"] != "question":
        fields = next(({"decision": decision} for decision, said in ANSWERS.items() if plain in said), fields)
    elif re.fullmatch(r"\d{1,2}([ ,，]+\d{1,2})*" if waiting["multiple"] else r"\d{1,2}", plain):
        picked = dict.fromkeys(map(int, re.findall(r"\d+", plain)))
        fields |= {"text": "", "choices": [choices[n] for n in picked]} if picked.keys() <= choices.keys() else {}
    response = turns.Response(message=waiting["message"], call=waiting["call"], **fields)
    return Incoming(session=session, agent=waiting["agent"], response=response)
