"""Runs a model's Python. Tool calls go out as lines of JSON on standard output, and what it prints on standard error."""

import json
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any


class ToolError(Exception):
    pass


class Tools:
    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)

    def __getattr__(self, name: str) -> Callable[..., str]:
        def use(**arguments: Any) -> str:
            given = json.dumps(
                arguments, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value)
            )
            print(json.dumps([name, given]), file=self._requests, flush=True)
            text, is_error = json.loads(sys.stdin.readline())
            if is_error:
                raise ToolError(text)
            return text

        return use


if __name__ == "__main__":
    try:
        code = compile(json.loads(sys.stdin.readline()), "code", "exec")
        exec(code, {"__name__": "__main__", "tools": Tools(), "ToolError": ToolError})
    except Exception as error:
        traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        sys.exit(1)
