import pytest

from tars.errors import InputError, ModelError


def test_a_model_is_installed_from_a_folder_and_listed(cli, no_models, home, tmp_path):
    home.config.write_text('[speech]\nmodel = "tiny"\n')
    rows = cli("models", "--json")
    assert [row["name"] for row in rows if row["in_use"]] == ["tiny", "embedder", "speakers"]
    assert all(row["download_mb"] and not row["installed"] for row in rows)
    with pytest.raises(ModelError, match="tars models install"):
        cli("models", "fetch")

    (folder := tmp_path / "from-a-stick").mkdir()
    for name in ("model.bin", "config.json", "tokenizer.json"):
        (folder / name).write_bytes(bytes(1_000_000))
    cli("models", "install", folder, "--as", "tiny")
    cli("models", "fetch", "tiny")
    assert "here, 3 MB" in cli("models")


def test_an_unknown_name_gets_the_choices(cli):
    with pytest.raises(InputError, match="choose from tiny, base"):
        cli("models", "fetch", "huge")


def test_a_speaker_model_is_installed_from_a_file(cli, no_models, tmp_path):
    (file := tmp_path / "anything.onnx").write_bytes(bytes(2_000_000))
    (row,) = cli("models", "install", file, "--json")
    assert (row["name"], row["installed"], row["disk_mb"]) == ("speakers", True, 2)
