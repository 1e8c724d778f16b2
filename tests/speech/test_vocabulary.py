import pytest
from msgspec.structs import replace

from tars.config import UserConfig, load_config
from tars.memory.episodes import NewTurn
from tars.speech.vocabulary import Vocabulary, vocabulary_of

NAMES = Vocabulary(["Tomas Okafor", "Catherine", "Zoë", "Mandy", "Mario", "Wil", "Marinait", "Jon", "Sara", "Sarah"])


@pytest.fixture
def respell(transcriber):
    tokenizer = transcriber.require().engine.run(lambda whisper: whisper.hf_tokenizer)
    return lambda text, language="en", vocabulary=NAMES: vocabulary.respell(text, language, tokenizer)


def test_a_name_takes_its_known_spelling(respell):
    assert respell("Thomas books the room for Katherine's talk.") == "Tomas books the room for Catherine's talk."
    assert respell("Ask Zoe, John or Mr. Okaphor.") == "Ask Zoë, Jon or Mr. Okafor."


@pytest.mark.parametrize(
    "text", ["Will you come on Monday?", "Ask Maria, Joan or Sarah.", "Marinate it. Then marinate it.", "I met Sarra."]
)
def test_ordinary_words_and_other_people_stay_as_they_are(respell, text):
    assert respell(text) == text


def test_chinese_takes_the_script_and_keeps_its_english(respell):
    mixed = "我們接著 review 什么 deadline"
    assert respell(mixed, "zh") == "我们接着 review 什么 deadline"
    assert respell(mixed, "zh", Vocabulary(script="traditional")) == "我們接著 review 什麼 deadline"
    assert respell("好, 行吗? OK, fine.", "zh") == "好，行吗？OK, fine."
    assert respell("東京で会議", "ja") == "東京で会議"


def test_the_script_is_the_setting_then_what_the_user_types_then_the_locale(space, home, monkeypatch):
    config = load_config(home)
    monkeypatch.setenv("LC_ALL", "C")
    assert vocabulary_of(space, config).script == "simplified"
    monkeypatch.setenv("LC_ALL", "zh_TW.UTF-8")
    assert vocabulary_of(space, config).script == "traditional"
    space.episodes.append(space.episodes.start("chat").id, [NewTurn("我们明天开会", "User", "user")])
    assert vocabulary_of(space, config).script == "simplified"
    chosen = replace(config, speech=replace(config.speech, chinese="traditional"))
    assert vocabulary_of(space, chosen).script == "traditional"


def test_names_come_from_the_settings_and_from_what_is_not_forgotten(space, home):
    for speaker in ("Priya", "Speaker 2", "Secret Agent"):
        meeting = space.episodes.start("meeting")
        space.episodes.append(meeting.id, [NewTurn("Hello.", speaker)])
    space.forgetting.forget(space.episodes.require(meeting.id))
    for name in ("Helstone", "shellfish", "王芳"):
        space.graph.entities.describe(name)
    vocabulary = vocabulary_of(space, replace(load_config(home), user=UserConfig("Ada", ("Addie",))))
    assert vocabulary.prompt("en").startswith("Ada, Addie, Priya, Helstone. ")
    assert vocabulary.prompt("zh").startswith("王芳。")
