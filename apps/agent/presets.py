"""Known providers: where they are, which wire they speak, and how each is told to think."""

from collections.abc import Callable
from typing import Any, NamedTuple


def _effort(level: str) -> dict[str, Any]:
    return {"reasoning_effort": "none" if level == "off" else level}


def _switch(level: str) -> dict[str, Any]:
    return {"thinking": {"type": "disabled" if level == "off" else "enabled"}}


class Preset(NamedTuple):
    label: str
    kind: str
    url: str
    thinking: Callable[[str], dict[str, Any]] = _effort  # for chat completions
    # Some refuse a history whose calls carry no reasoning. These stand in where another model made the call.
    foreign_message: dict[str, Any] = {}
    foreign_call: dict[str, Any] = {}


_UNREASONED = {"reasoning_content": " "}
PRESETS = {
    "openai": Preset("OpenAI", "responses", "https://api.openai.com/v1"),
    "anthropic": Preset("Anthropic", "anthropic", "https://api.anthropic.com"),
    "deepseek": Preset(
        "DeepSeek",
        "openai",
        "https://api.deepseek.com",
        lambda level: _switch(level) | ({} if level == "off" else _effort(level)),
        _UNREASONED,
    ),
    "qwen": Preset(
        "Qwen",
        "openai",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        lambda level: {"enable_thinking": level != "off"},
    ),
    "kimi": Preset("Kimi", "openai", "https://api.moonshot.cn/v1", _switch, _UNREASONED),
    "glm": Preset("GLM", "openai", "https://open.bigmodel.cn/api/paas/v4", _switch),
    "gemini": Preset(
        "Gemini",
        "openai",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        foreign_call={"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}},
    ),
    "openrouter": Preset(
        "OpenRouter",
        "openai",
        "https://openrouter.ai/api/v1",
        lambda level: {"reasoning": {"effort": "none" if level == "off" else level}},
    ),
    "ollama": Preset("Ollama", "openai", "http://localhost:11434/v1"),
    "llama.cpp": Preset(
        "llama.cpp",
        "openai",
        "http://localhost:8080/v1",
        lambda level: {"chat_template_kwargs": {"enable_thinking": level != "off"}},
    ),
    "other": Preset("Other", "openai", ""),
}
