"""Speech to text and text to speech, at an OpenAI-compatible service or on this machine."""

import io
import re
import threading
import wave
from functools import lru_cache
from typing import Any

import numpy as np

from apps.accounts.models import User
from apps.agent import local_models, providers
from apps.agent.models import Service
from apps.connectors import wording
from apps.connectors.voice import sound, whisper
from apps.core import background
from apps.core.errors import RefusedError
from apps.core.text import storable

VOICES, LONGEST, SILENCE = "rhasspy/piper-voices", 600, 0.003
_one_at_a_time = threading.Lock()  # local models leave the other cores to the audio host


def _service(user: User, job: str) -> Service:
    if not (service := Service.offered_to(user, job)):
        raise RefusedError(f"No model is set up for {job}. The owner can add one under Settings, Voice.")
    service.check_cap(user)
    return service


def _locally(name: str, samples: np.ndarray, language: str) -> str:
    with _one_at_a_time:
        return whisper.load(name).transcribe(samples, language) if np.abs(samples).max(initial=0) > SILENCE else ""


def transcribe(user: User, samples: np.ndarray, language: str = "") -> str:
    service = _service(user, Service.Purpose.HEARING)
    if not (provider := service.provider):
        return _locally(service.name, samples, language)
    with providers.failing(provider):
        file, spoken = ("speech.wav", sound.as_wav(samples), "audio/wav"), {"language": language} if language else {}
        asked = providers.client_of(provider).audio.transcriptions.create(
            model=service.name, file=file, timeout=60, **spoken
        )
        answer = background.finish(asked)
    if not isinstance(text := getattr(answer, "text", None), str):
        raise RefusedError(f"{provider} did not answer with a transcription. Check the model's name.")
    return storable(text).strip()


def after_wake_word(user: User, samples: np.ndarray, language: str, wake_word: str) -> str | None:
    """Always on this machine: the same sound may hold what was said before the wake word."""
    service = _service(user, Service.Purpose.HEARING)
    local = Service(job=service.job) if service.provider else service
    return wording.woken_by_ear(_locally(local.name, samples, language), wake_word)


def sayable(markdown: str) -> str:
    """Its first sentences, without code, tables, addresses or signs."""
    text = re.sub(
        r"(?s:```.*?(?:```|\Z))|^\s*\|.*$|\]\([^)]*\)|https?://\S+|^\s*[-+>#]+ ", " ", markdown, flags=re.MULTILINE
    )
    text = " ".join(re.sub(r"[*`\[\]~]", "", re.sub(r"(?<=\b[A-G])[#♯]", " sharp ", text)).replace("_", " ").split())
    return text if len(text) <= LONGEST else re.sub(r"(?<=[.!?。！？])[^.!?。！？]*$", "", text[:LONGEST])


@lru_cache(maxsize=2)
def _voice(name: str) -> Any:
    """One of Piper's by name, such as en_GB-cori-high, or the path of its .onnx file."""
    with local_models.loading(name, "voice"):
        from piper_tts import PiperVoice

        if name.endswith(".onnx"):
            return PiperVoice.load(name)
        path = f"{name.partition('_')[0]}/{name.replace('-', '/')}/{name}.onnx"
        return PiperVoice.load(*(local_models.file_of(VOICES, each) for each in (path, f"{path}.json")))  # type: ignore[arg-type]


def speak(user: User, text: str) -> bytes:
    """As WAV or MP3."""
    service = _service(user, Service.Purpose.SPEAKING)
    if provider := service.provider:
        with providers.failing(provider):
            speech = providers.client_of(provider).audio.speech
            asked = speech.create(model=service.name, voice=service.voice or "alloy", input=text, timeout=60)
            return background.finish(asked).content
    with _one_at_a_time:
        voice = _voice(service.name)
        with wave.open(made := io.BytesIO(), "wb") as file:
            file.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
            voice.synthesize_wav(text, file, set_wav_format=False)
    return made.getvalue()
