"""Texts as vectors of length 1, from a provider or a local model."""

from functools import lru_cache
from typing import Any

import numpy as np

from apps.accounts.models import User
from apps.agent import local_models, providers
from apps.agent.models import Service
from apps.core import background
from apps.core.errors import RefusedError

LONGEST = 256  # tokens for a local model


def embed(service: Service, user: User, texts: list[str], seconds: float = 60) -> np.ndarray:
    service.check_cap(user)
    if provider := service.provider:
        with providers.failing(provider):
            body = {"model": service.name, "input": texts, "encoding_format": "float"}
            asked = providers.client_of(provider).post(
                "/embeddings", body=body, cast_to=object, options={"timeout": seconds}
            )
            answer = background.finish(asked)
        try:
            rows = sorted(answer["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], np.float32).reshape(len(rows), -1)
        except AttributeError, KeyError, TypeError, ValueError:
            vectors = np.empty((0, 0), np.float32)
        if len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise RefusedError(f"{provider} did not answer with embeddings. Check the model's name.")
    else:
        vectors = np.array([_locally(service.name, text) for text in texts])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


@lru_cache(maxsize=1)
def _model(name: str) -> tuple[Any, Any]:
    with local_models.loading(name, "embeddings"):
        return local_models.tokenizer_of(name), local_models.network_of(name, "model_quantized", threads=1)


def _locally(name: str, text: str) -> np.ndarray:
    """One at a time: a quantized network scales by its whole batch, so a vector would depend on its neighbours."""
    tokenizer, network = _model(name)
    ids = np.array([tokenizer.encode(text).ids[:LONGEST]], np.int64)
    known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return network.run(None, {each.name: known[each.name] for each in network.get_inputs()})[0][0].mean(axis=0)
