import json
import unicodedata
import zipfile

import docx
import pytest

from tars.errors import InputError
from tars.importers.formats import read_file

ZOOM = """WEBVTT

1
00:00:04.859 --> 00:00:07.410
Zoë Müller: Shall we meet at the café

2
00:00:07.540 --> 00:00:12.990
Ben (he/him): One thing: it is closed.

3
00:00:13.000 --> 00:00:14.000
42
"""
TEAMS = """WEBVTT

NOTE made by Teams

62357a1d-d250-41d5-a1cf-6cc0eeceffcc/15-0
00:00:04.963 --> 00:00:08.571
<v Zo&#235; O&#39;Neil>OK,
I think R&amp;D should</v>

62357a1d-d250-41d5-a1cf-6cc0eeceffcc/16-0
00:00:05.000 --> 00:00:06.000
<v Ben>Yes.</v>

62357a1d-d250-41d5-a1cf-6cc0eeceffcc/15-1
00:00:08.571 --> 00:00:09.403
<v Zo&#235; O&#39;Neil>go first.</v>
"""
YOUTUBE = """WEBVTT
Kind: captions

00:00:01.000 --> 00:00:03.000 align:start position:0%
\x20
bees<00:00:01.500><c> need</c><00:00:02.000><c> water</c>

00:00:03.000 --> 00:00:03.010 align:start position:0%
bees need water
\x20

00:00:03.010 --> 00:00:05.000 align:start position:0%
bees need water
in<00:00:04.000><c> summer</c>
"""
SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n<i>If a < b,</i>\n\n2\n00:00:02,000 --> 00:00:03,000\nstop.\n\n"
    "3\n01:00:00,500 --> 01:00:01,000\nGo.\n"
)
OTTER = "Speaker 1  0:03\nSee you\nat 10:30\n\nZoë Müller  1:33:10\nAt the café.\n\nTranscribed by https://otter.ai\n"
MEET = (
    "Attendees\nAna, Ben\nTranscript\n00:00:00\nAna: Hello.\nBen: The plan\nis this: wait.\n00:05:00\nAna: Fine.\n"
    "Meeting ended after 00:05:09\n"
)
TRANSCRIPTS = {
    ZOOM: [
        ("Zoë Müller", "Shall we meet at the café", 4.859),
        ("Ben (he/him)", "One thing: it is closed.", 7.54),
        ("", "42", 13),
    ],
    TEAMS: [("Zoë O'Neil", "OK, I think R&D should go first.", 4.963), ("Ben", "Yes.", 5)],
    YOUTUBE: [("", "bees need water in summer", 1)],
    SRT: [("", "If a < b, stop.", 1), ("", "Go.", 3600.5)],
    OTTER: [("Speaker 1", "See you at 10:30", 3), ("Zoë Müller", "At the café.", 5590)],
    MEET: [("Ana", "Hello.", 0), ("Ben", "The plan is this: wait.", 0), ("Ana", "Fine.", 300)],
    "[00:05] Ana: Hello.\n**Ben** (00:09): Hi.\n": [("Ana", "Hello.", 5), ("Ben", "Hi.", 9)],
    "Ana: Hello.\nBen: The gift is\n": [("Ana", "Hello.", None), ("Ben", "The gift is", None)],
    "小王：我们周五发布。\n小李：好的。\n": [("小王", "我们周五发布。", None), ("小李", "好的。", None)],
    '{"speaker": "Ana", "text": "Hello."}\n': [("Ana", "Hello.", None)],
}
SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide": lambda text: text.encode("utf-16"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "coloured": lambda text: text.replace("\n", "\n\x1b[0m").encode(),
    "titled": lambda text: f"Weekly sync: the budget\n\n{text}".encode(),
    "timed": lambda text: f"Standup 2:30\n{text}".encode(),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
    "spaced": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read_(content, name="file.mp3"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / name, "Me")

    return read_


def said(draft):
    return [(turn.speaker, turn.text, turn.start) for turn in draft.turns]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path.read_bytes()


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", TRANSCRIPTS, ids=range(len(TRANSCRIPTS)))
def test_a_transcript_gives_the_same_turns_however_it_was_saved(read, text, saved):
    (draft,) = read(SAVED[saved](text))
    assert (draft.kind, said(draft)) == ("meeting", TRANSCRIPTS[text])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë and Renée will pay €40, so it’s fine.", "cp1252"),
        ("Mañana enviaré el presupuesto.", "cp1252"),
        ("Wyślę ofertę w piątek.", "cp1250"),
        ("Мы решили выпустить новую версию в пятницу.", "cp1251"),
        ("我们决定周五发布新版本。", "gbk"),
        ("🎉🎉 ✨ → ★ (ツ)", "utf-8"),
    ],
)
def test_the_encoding_is_told_from_the_content(read, text, encoding):
    (draft,) = read(f"Ana: Hello.\nAna: {text}\n".encode(encoding))
    assert draft.turns[1].text == text


def test_a_teams_word_file_has_its_title_and_date(read, tmp_path):
    document = docx.Document()
    heading = ["Budget-20260310_143000-Meeting Recording", "March 10, 2026, 2:30PM", "Ana Reis started transcription"]
    for paragraph in (*heading, "\nAna Reis   0:04\nHello.\nAll here?", "\nOkafor, Ben   0:09\nYes."):
        document.add_paragraph(paragraph)
    document.save(tmp_path / "teams.docx")
    (draft,) = read((tmp_path / "teams.docx").read_bytes())
    assert (draft.title, f"{draft.time:%F %R}") == ("Budget", "2026-03-10 14:30")
    assert said(draft) == [("Ana Reis", "Hello. All here?", 4), ("Okafor, Ben", "Yes.", 9)]


def test_a_note_is_a_document_in_passages(read):
    (draft,) = read("---\ntitle: Bees\ndate: 2024-03-12\n---\n# Hive\n\nIt swarmed.\n\n- wax\n- honey\n## Later\nFeed.")
    assert (draft.kind, draft.title, f"{draft.time:%F}") == ("document", "Bees", "2024-03-12")
    assert [turn.text for turn in draft.turns] == ["# Hive\nIt swarmed.", "- wax\n- honey", "## Later\nFeed."]


@pytest.mark.parametrize(
    "text",
    [
        "Locker: 58\nDentist: Dr Lee\nBus: 14",
        "Breakfast  8:00\nWalk  9:30\nLunch  12:00",
        "Warning: the hive is open.\n\nI closed it on Monday.\n\nThen it rained.",
        "[[Bees]] are kept by Ines.",
        'Send this:\n```\n{"text": "hi"}\n```\n',
    ],
)
def test_a_note_that_looks_a_little_like_something_else_is_a_note(read, text):
    (draft,) = read(text)
    assert (draft.kind, " ".join(turn.text for turn in draft.turns).split()) == ("document", text.split())


def node(parent, role, text, **more):
    return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}, **more}}


CHATGPT = {
    "id": "c1",
    "title": "Bees",
    "current_node": "kept",
    "mapping": {
        "root": {"parent": None, "message": None},
        "hidden": node("root", "user", "Profile", metadata={"is_visually_hidden_from_conversation": True}),
        "ask": node("hidden", "user", "Who keeps bees?\ud83d", create_time=1710244800.5),
        "call": node("ask", "assistant", "search('bees')", recipient="browser"),
        "tool": node("call", "tool", "Results"),
        "kept": node("tool", "assistant", "Ines does【3:0†source】. \ue200cite\ue202turn0search1\ue201"),
        "retried": node("tool", "assistant", "Nobody."),
    },
}
CLAUDE = {
    "uuid": "c2",
    "name": "Bees",
    "chat_messages": [
        {"sender": "human", "text": "Who keeps bees?", "created_at": "2024-03-12T12:00:00.500000Z"},
        {
            "sender": "assistant",
            "text": "Hmm. Ines does.",
            "content": [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Ines does."}],
        },
    ],
}


@pytest.mark.parametrize("conversation", [CHATGPT, CLAUDE])
def test_a_chat_export_gives_what_the_user_saw_zipped_or_not(read, tmp_path, conversation):
    text = json.dumps([conversation], indent=1)
    for content in (text, zipped(tmp_path / "zip", {"users.json": "[]", "export/conversations.json": text})):
        (draft,) = read(content)
        assert (draft.kind, draft.title, draft.turns[0].time.timestamp()) == ("chat", "Bees", 1710244800)
        assert [(t.role, t.text) for t in draft.turns] == [("user", "Who keeps bees?"), ("assistant", "Ines does.")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (" \n", "no text"),
        ("WEBVTT\n", "no text"),
        (ZOOM.replace("00:00:12.990", "00:0"), "after cue 1 is damaged"),
        (json.dumps([CLAUDE])[:-9], "damaged JSON"),
        ('{\n"name": "package"\n}', "not a transcript"),
        ("[" * 100_000, "damaged JSON"),
        ('[{"mapping": 3}]', "ChatGPT export is damaged"),
        ("<!DOCTYPE html><p>Hi", "web page"),
        ("%PDF-1.7", "PDF"),
        (b"PK\x03\x04cut", "archive is damaged"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_says_why(read, content, reason):
    with pytest.raises(InputError, match=reason):
        read(content)


@pytest.mark.parametrize(("name", "reason"), [("photo.jpg", "unzip it"), ("word/document.xml", "Word file is damaged")])
def test_so_does_an_archive(read, tmp_path, name, reason):
    with pytest.raises(InputError, match=reason):
        read(zipped(tmp_path / "zip", {name: "x"}))


def test_sizes_past_the_limits_are_refused_unread(read, tmp_path):
    with pytest.raises(InputError, match="limit for its kind is 20 MB"):
        read("word " * 4_100_000)
    with zipfile.ZipFile(tmp_path / "zip", "w") as archive:
        archive.writestr("conversations.json", "[]")
        archive.getinfo("conversations.json").file_size = 10**9
    with pytest.raises(InputError, match=r"unpacks to 1,000\.0 MB"):
        read_file(tmp_path / "zip", "Me")


def test_what_is_not_text_is_left_to_be_tried_as_a_recording(read):
    assert read(bytes(range(256)) * 9, "notes.txt") is None


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_wide_text_needs_no_byte_order_mark(read, encoding):
    assert said(*read(TEAMS.replace("\n", "\r\n").encode(encoding))) == said(*read(TEAMS))


def test_only_a_heading_or_a_name_that_says_something_is_a_title(read):
    for name in (
        "GMT20260310-143000_Recording.transcript",
        "meeting_saved_closed_caption",
        "March 10, 2026",
        "会议记录 2",
    ):
        assert read(f"Meeting transcript\n{ZOOM}", f"{name}.vtt")[0].title == ""
    for name in ("Budget 2026-03-10", "Call with Ada", "周会"):
        assert read(ZOOM, f"{name}.vtt")[0].title == name
    assert read(f"Q2 call\n{ZOOM}", "Budget.vtt")[0].title == "Q2 call"
