import ast
import json
from pathlib import Path

from apps.projects.catalog import SOUNDS, SYNTH_PARAMS, effects

ROOT = Path(__file__).parents[1]
I18N = ROOT / "static/src/i18n"


def template(node):
    return (
        node.value
        if isinstance(node, ast.Constant)
        else "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    )


def test_each_translated_message_is_one_that_the_server_sends():
    trees = [
        ast.parse(path.read_bytes())
        for folder in ("apps", "audio_host", "atri_site")
        for path in (ROOT / folder).rglob("*.py")
    ]
    sent = {
        template(node) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant | ast.JoinedStr)
    }
    assert set(json.loads((I18N / "zhRefusals.json").read_bytes())) - sent == set()


def test_every_sound_effect_and_parameter_has_a_name_in_both_languages():
    sounds, words = (I18N / "zhSounds.ts").read_text("utf-8"), (I18N / "en.ts").read_text("utf-8")
    assert [name for name in SOUNDS if f'"{name}":' not in sounds and f" {name}:" not in sounds] == []
    params = [*SYNTH_PARAMS, *(param for effect in effects().values() for param in effect.params)]
    assert [name for name in {*effects(), *(param.name for param in params)} if f" {name}:" not in words] == []
