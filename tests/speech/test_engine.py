import faster_whisper
import pytest

from tars.config import SpeechConfig
from tars.models import hardware
from tars.models.store import ModelStore
from tars.speech.engine import Engine
from tars.speech.transcriber import lazy_transcriber


@pytest.fixture
def gpu(monkeypatch, transcriber):
    """A card whose driver answers, and which fails as soon as it has to compute. The CPU's model is real."""
    real = transcriber.require().engine.run(lambda whisper: whisper)

    class OnCard:
        supported_languages, feature_extractor = real.supported_languages, real.feature_extractor

        def encode(self, features):
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    monkeypatch.setattr(faster_whisper, "WhisperModel", lambda _, device, **more: real if device == "cpu" else OnCard())
    monkeypatch.setattr(hardware, "has_gpu", lambda: True)
    monkeypatch.setattr(hardware, "load_cublas", lambda: True)


def test_a_gpu_that_fails_at_the_first_words_gives_way_to_the_cpu(gpu, warnings, speech):
    whisper = lazy_transcriber(SpeechConfig("base", "en"), ModelStore(warnings), warnings).require()
    assert whisper.engine.device == "cuda"
    assert "test report" in whisper.transcribe(speech.report).text
    assert "press release" in whisper.preview(speech.press)
    [warning] = warnings.messages
    assert "libcublas" in warning and "runs on the CPU" in warning


def test_no_model_is_fetched_for_a_gpu_without_its_library(gpu, monkeypatch, warnings):
    monkeypatch.setattr(hardware, "load_cublas", lambda: False)
    asked = []
    Engine(asked.append, warnings, try_gpu=True)
    Engine(asked.append, warnings, try_gpu=False)
    assert asked == ["cpu", "cpu"] and len(warnings.messages) == 1


@pytest.mark.parametrize(("quota", "is_limited"), [("50000 100000\n", True), ("max 100000\n", False)])
def test_a_container_has_only_its_share_of_the_cores(monkeypatch, tmp_path, quota, is_limited):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(64), raising=False)
    monkeypatch.setattr(hardware, "CPU_QUOTA", tmp_path / "cpu.max")
    hardware.CPU_QUOTA.write_text(quota)
    assert hardware.usable_cores() == (1 if is_limited else 64)
