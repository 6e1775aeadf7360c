"""Small models that run on this machine, from the Hugging Face hub or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from apps.core.errors import RefusedError


@contextmanager
def loading(name: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise RefusedError(
            f'Local models are an extra. In ATRI\'s folder, run: uv pip install -e ".[{extra}]"'
        ) from None
    except Exception as error:  # the hub, the tokenizer and the runtime each have their own
        raise RefusedError(f"The model {name} could not be loaded: {str(error)[:300]}") from None


def file_of(model: str, path: str) -> str:
    """The hub is asked only for what has not been downloaded."""
    from huggingface_hub import hf_hub_download

    if Path(model).is_dir():
        return str(Path(model) / path)
    with suppress(FileNotFoundError):
        return hf_hub_download(model, path, local_files_only=True)
    return hf_hub_download(model, path)


def network_of(model: str, part: str, threads: int = 0) -> Any:
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle cores belong to the audio host
    options.log_severity_level, options.intra_op_num_threads = 3, threads  # 0 is one for each core
    return onnxruntime.InferenceSession(file_of(model, f"onnx/{part}.onnx"), options)


def tokenizer_of(model: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(file_of(model, "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()
