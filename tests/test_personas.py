import pytest

from tars.errors import ConfigError, InputError, NotFoundError
from tars.personas import create_persona, load_persona, persona_names, update_persona


def test_five_are_built_in_each_with_its_own_character(home):
    personas = [load_persona(home, name) for name in persona_names(home)]
    assert [persona.name for persona in personas] == ["tars", "coach", "coder", "scribe", "writer"]
    assert len({persona.prompt for persona in personas}) == 5
    assert personas[0].reads == ("scribe",)


def test_a_new_persona_keeps_any_prompt_as_text(home):
    prompt = 'Say "arr".\n"""\nreads = ["tars"] \\ 🦜\x7f'
    create_persona(home, "pirate", prompt=prompt)
    assert (load_persona(home, "pirate").prompt, load_persona(home, "pirate").reads) == (prompt, ())
    with pytest.raises(InputError, match="exists already"):
        create_persona(home, "pirate")


@pytest.mark.parametrize(
    "name", ["../x", "a/b", "a\\b", "", ".", "..", "-p", "Tars", "a b", "x" * 41, "a\n", "con", "com1"]
)
def test_a_name_that_is_no_safe_folder_is_refused(home, name):
    with pytest.raises(InputError, match="cannot be a persona's name"):
        create_persona(home, name)
    assert list(home.root.iterdir()) == []


def test_an_unknown_persona_lists_the_known(home):
    with pytest.raises(NotFoundError, match="coach"):
        load_persona(home, "nobody")


@pytest.mark.parametrize(
    ("text", "key"), [("prompt = 3", "prompt"), ('title = "x"', "prompt"), ('prompt = "x"\nreads = ["y"]', "reads")]
)
def test_a_broken_file_is_named_with_its_key(home, text, key):
    home.agents.mkdir()
    (home.agents / "odd.toml").write_text(text)
    with pytest.raises(ConfigError, match=rf"odd\.toml.*{key}"):
        load_persona(home, "odd")


@pytest.mark.parametrize(
    ("key", "limit"), [("title", 60), ("description", 200), ("greeting", 500), ("voice", 200), ("prompt", 50_000)]
)
def test_a_field_past_its_limit_changes_nothing(home, key, limit):
    update_persona(home, "coach", **{key: "a" * limit})
    with pytest.raises(InputError, match=f"{key} is too long.*{limit:,}"):
        update_persona(home, "coach", **{key: "b" * (limit + 1)})
    assert getattr(load_persona(home, "coach"), key) == "a" * limit


def test_a_persona_that_is_named_twice_is_read_once(home):
    assert update_persona(home, "coach", reads=["tars", "scribe", "tars"]).reads == ("tars", "scribe")
