import json
import os
import select
import signal
import subprocess
import sys
import time

import pytest

from tars.capture.spool import spools


class Listener:
    def __init__(self, *options):
        command = [sys.executable, "-m", "tars", "listen", "--json", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.events = []

    def until(self, name):
        for line in self.process.stdout:
            self.events.append(event := json.loads(line))
            if event["event"] == name:
                return event
        pytest.fail(f"no {name} in {self.events}")


@pytest.fixture
def listener(home, virtual_audio):
    home.config.write_text('[speech]\nmodel = "base"\nspeaker_model = ""\n[user]\nname = "Ada"\n')
    started = []

    def start(*options):
        started.append(Listener(*options))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.communicate()


def test_a_signal_finishes_the_notes(listener, virtual_audio, speech, space):
    listening = listener("--source", "both", "--title", "Call")
    listening.until("listening")
    virtual_audio.say(speech.report)
    listening.process.send_signal(signal.SIGTERM)
    episode = space.episodes.require(listening.until("done")["episode"])
    assert listening.process.wait() == 0

    [turn] = [event for event in listening.events if event["event"] == "turn"]
    action = [event for event in listening.events if event["event"] == "memory"][-1]
    assert turn["speaker"] == "Ada" and "test report by Friday" in turn["text"]
    assert (action["kind"], action["evidence"]) == ("action", [turn["id"]])
    assert (episode.title, episode.closed) == ("Call", True)


def test_the_next_start_finishes_what_a_crash_left(listener, virtual_audio, speech, space):
    crashing = listener()
    episode = crashing.until("listening")["episode"]
    virtual_audio.say(speech.launch)
    crashing.process.kill()
    crashing.process.wait()
    assert len(spools(space)) == 1

    listener("--seconds", "0").until("done")
    [turn] = space.episodes.turns(episode)
    assert turn.speaker == "Speaker" and "decided to launch" in turn.text
    assert not spools(space)


def test_with_no_model_the_sound_is_kept(listener, no_models, space):
    listening = listener("--seconds", "1")
    listening.until("done")
    assert any("The sound is kept" in event["message"] for event in listening.events if event["event"] == "warning")
    assert listening.process.wait() == 1
    assert len(spools(space)) == 1


def test_an_unknown_device_is_one_sentence(command, virtual_audio):
    done = command("listen", "--device", "Yeti", check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("There is no input 'Yeti'")


def test_a_terminal_shows_the_state_and_takes_memos_and_commands(listener, space):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    launcher = "import os, sys; os.login_tty(0); os.execv(sys.executable, [sys.executable, '-m', 'tars', 'listen'])"
    process = subprocess.Popen([sys.executable, "-c", launcher], stdin=theirs, env={**os.environ, "TERM": "xterm"})

    def answer(keys, expected):
        os.write(ours, keys.encode())
        screen, deadline = b"", time.monotonic() + 60
        while expected.encode() not in screen:
            assert time.monotonic() < deadline and select.select([ours], [], [], 60)[0], screen.decode()
            screen += os.read(ours, 4096)

    try:
        answer("", "Recording the microphone and system audio.")
        answer("/pause\n", "‖ Paused")
        answer("预算 is tighx\x7ft\x1b[A", "> 预算 is tight")
        answer("\n", "Memo: 预算 is tight")
        answer("/nope\n", "is not a command")
        answer("/missed\n", "最近 1 分钟")
        answer("/resume\n", "● Recording")
        answer("/stop\n", "Stored 1 turn")
        assert process.wait() == 0 and termios.tcgetattr(ours)[3] & termios.ECHO
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
    [memo] = space.episodes.turns(space.episodes.recent()[0].id)
    assert memo.is_memo and memo.speaker == "Ada"


def test_a_locked_persona_is_asked_for_its_passphrase(cli, no_models, monkeypatch):
    monkeypatch.setenv("TARS_PASSPHRASE", "open sesame")
    cli("persona", "lock", "scribe")
    monkeypatch.delenv("TARS_PASSPHRASE")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("tars.cli.common.ask_passphrase", lambda _: "open sesame")
    monkeypatch.setattr("tars.app.listening.listen", lambda _, companion, *__, **___: sys.exit(companion.space.name))
    with pytest.raises(SystemExit, match="scribe"):
        cli("listen", "-p", "scribe")
