"""A parameter is declared once, for the controls, the agent and automation alike."""

from dataclasses import dataclass
from typing import Literal

# Every parameter array starts with these. The graph sets CHANGED, and the processor clears it.
CHANGED, RATE, BPM, FIRST = range(4)


@dataclass(frozen=True)
class Param:
    name: str
    unit: str
    low: float
    high: float
    default: float
    scale: Literal["linear", "log", "steps"] = "linear"
    choices: tuple[str, ...] = ()

    def limit(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return round(value) if self.scale == "steps" else value

    def describe_range(self) -> str:
        if self.choices:
            return ", ".join(f"{index} ({name})" for index, name in enumerate(self.choices))
        return f"{'a whole number from ' * (self.scale == 'steps')}{self.low:g} to {self.high:g} {self.unit}".strip()


def choice(name: str, *choices: str, default: int = 0) -> Param:
    return Param(name, "", 0, len(choices) - 1, default, "steps", choices)


def percent(name: str, default: float) -> Param:
    return Param(name, "%", 0, 100, default)


def hertz(name: str, default: float, low: float = 20, high: float = 20_000) -> Param:
    return Param(name, "Hz", low, high, default, "log")


def places(params: tuple[Param, ...]) -> range:
    """Where the parameters lie in their array, and then its size."""
    return range(FIRST, FIRST + len(params) + 1)
