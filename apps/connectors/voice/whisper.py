"""Whisper on this machine: its ONNX export, decoded greedily."""

import json
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from apps.agent import local_models
from apps.connectors.voice.sound import RATE

WINDOW, HOP, SPAN = 400, 160, 30 * RATE  # samples
TOKENS_A_SECOND, NO_SPEECH, UNSURE = 10, 0.6, -1


@cache
def _mel_filters(bands: int) -> np.ndarray:
    """Slaney's: linear to 1 kHz and logarithmic above, each of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.array(triangles) * (2 / (edges[2:] - edges[:-2]))[:, None]


def _features(samples: np.ndarray, bands: int) -> np.ndarray:
    padded = np.pad(np.pad(samples, (0, SPAN - len(samples))), WINDOW // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[:SPAN:HOP] * np.hanning(WINDOW + 1)[:-1]
    level = np.log10((_mel_filters(bands) @ (np.abs(np.fft.rfft(frames)) ** 2).T).clip(1e-10))
    return ((level.clip(level.max() - 8) + 4) / 4).astype(np.float32)[None]


class Whisper:
    def __init__(self, name: str) -> None:
        self.tokenizer = local_models.tokenizer_of(name)
        self.encoder = local_models.network_of(name, "encoder_model")
        self.decoder = local_models.network_of(name, "decoder_model_merged_quantized")
        self.config = {
            key: value
            for file in ("config.json", "generation_config.json")
            for key, value in json.loads(Path(local_models.file_of(name, file)).read_bytes()).items()
        }
        self.pasts = {each.name: each.shape for each in self.decoder.get_inputs() if each.name.startswith("past")}
        self.outputs = ["logits", *(name.replace("past_key_values", "present") for name in self.pasts)]

    def transcribe(self, samples: np.ndarray, language: str = "") -> str:
        spans = (self._span(samples[at : at + SPAN], language) for at in range(0, len(samples), SPAN))
        return " ".join(filter(None, spans))

    def _span(self, samples: np.ndarray, language: str) -> str:
        config, features = self.config, _features(samples, self.config["num_mel_bins"])
        heard = self.encoder.run(["last_hidden_state"], {"input_features": features})[0]
        tokens, unmarked, end = (
            [config["decoder_start_token_id"]],
            config["no_timestamps_token_id"],
            config["eos_token_id"],
        )
        first = self._step(heard, tokens, None)[0]
        seems_silent = first[unmarked - 1] - np.logaddexp.reduce(first) > np.log(
            NO_SPEECH
        )  # <|nospeech|> comes just before
        if languages := config.get("lang_to_id"):
            chosen = languages.get(f"<|{language}|>") or max(languages.values(), key=first.__getitem__)
            tokens += [chosen, config["task_to_id"]["transcribe"]]
        tokens.append(unmarked)
        said: list[int] = []
        past, sureness = None, []
        while len(said) < 10 + TOKENS_A_SECOND * len(samples) / RATE:
            logits, past = self._step(heard, said[-1:] or tokens, past)
            logits[config["suppress_tokens"]] = logits[end + 1 :] = -np.inf
            sureness.append(logits.max() - np.logaddexp.reduce(logits))
            if (token := int(logits.argmax())) == end:
                break
            said.append(token)
        return "" if seems_silent and np.mean(sureness) < UNSURE else self.tokenizer.decode(said).strip()

    def _step(
        self, heard: np.ndarray, tokens: list[int], past: dict[str, np.ndarray] | None
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The next token's logits. What the decoder makes of the sound is worked out on the first step only."""
        kept = past or {name: np.zeros((1, shape[1], 0, shape[3]), np.float32) for name, shape in self.pasts.items()}
        inputs = {"input_ids": np.array([tokens], np.int64), "use_cache_branch": np.array([bool(past)])}
        logits, *present = self.decoder.run(self.outputs, kept | inputs | {"encoder_hidden_states": heard})
        fresh = {name: each for name, each in zip(self.pasts, present, strict=True) if not past or ".decoder." in name}
        return logits[0, -1], kept | fresh


@lru_cache(maxsize=2)
def load(name: str) -> Whisper:
    with local_models.loading(name, "voice"):
        return Whisper(name)
