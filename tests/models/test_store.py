import json
from dataclasses import replace

import pytest

from tars.errors import ModelError
from tars.models.catalog import EMBEDDER, encoder_model, recognise, speech_model
from tars.models.store import Model, ModelStore
from tars.report import Reporter


@pytest.fixture
def store(tmp_path):
    return ModelStore(Reporter(), tmp_path / "cache")


def folder_of(path, *names, config=None):
    path.mkdir()
    for name in ("tokenizer.json", *names):
        (path / name).write_text(name)
    (path / "config.json").write_text(json.dumps(config or {}))
    return path


def test_a_converted_folder_is_used_where_it_is(store, tmp_path):
    folder = folder_of(tmp_path / "mine", "model.bin")
    assert store.fetch(speech_model(str(folder))) == folder
    assert not store.root.exists()


def test_a_published_folder_is_converted_once(store, tmp_path):
    conversions = []

    def convert(source, target):
        conversions.append(source)
        for name in ("model.bin", "config.json", "tokenizer.json"):
            (target / name).touch()

    folder = folder_of(tmp_path / "mine", "model.safetensors")
    model = Model(str(folder), "tests", convert)
    assert store.fetch(model) == store.fetch(replace(model, name=f"{folder}/")) != folder
    assert conversions == [folder]


def test_an_installed_model_needs_no_hub(store, tmp_path):
    folder = folder_of(tmp_path / "faster-whisper-small", "model.bin", "vocabulary.txt")
    store.install(recognise(folder), folder)
    assert (store.fetch(speech_model("small")) / "vocabulary.txt").exists()


def test_a_bad_folder_leaves_the_installed_model_alone(store, tmp_path):
    store.install(EMBEDDER, folder_of(tmp_path / "good", "model.bin"))
    with pytest.raises(ModelError, match=r"lacks model\.safetensors"):
        store.install(EMBEDDER, folder_of(tmp_path / "partial"))
    with pytest.raises(ModelError, match="damaged"):
        store.install(EMBEDDER, folder_of(tmp_path / "damaged", "model.safetensors", config={"model_type": "bert"}))
    assert store.has(EMBEDDER)


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="TARS_CACHE"):
        ModelStore(Reporter(), tmp_path / "file").fetch(EMBEDDER)


def test_names(tmp_path, monkeypatch):
    for cores, size in ((2, "base"), (8, "small")):
        monkeypatch.setattr("tars.models.hardware.usable_cores", lambda cores=cores: cores)
        assert speech_model("auto").name == f"openai/whisper-{size}"
    assert encoder_model(EMBEDDER.name, "recall") is EMBEDDER
    assert recognise(folder_of(tmp_path / "a", config={"_name_or_path": "openai/whisper-tiny"})).alias == "tiny"
    with pytest.raises(ModelError, match="add --as"):
        recognise(folder_of(tmp_path / "b"))
