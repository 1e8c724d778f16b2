"""Fetching from a hub on loopback. The library reads its settings at import, so each fetch is a process."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tars.models.catalog import SPEAKERS

MEGABYTE = 1 << 20
WEIGHTS = os.urandom(MEGABYTE) * 25
PUBLISHED = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": WEIGHTS}

FETCH = """
import json, shutil, sys
from tars.errors import ModelError
from tars.models.store import Model, ModelStore
from tars.report import Reporter

class Printer(Reporter):
    def progress(self, task, done, total):
        print(json.dumps([done, total]), flush=True)

def convert(source, target):
    shutil.copytree(source, target, dirs_exist_ok=True)
    (target / "model.safetensors").rename(target / "model.bin")

try:
    ModelStore(Printer()).fetch(Model("maker/model", "tests", convert, ready="maker/ready"))
except ModelError as error:
    sys.exit(str(error))
"""
FETCH_SPEAKERS = """
from tars.models.catalog import speaker_model
from tars.models.store import ModelStore, onnx_in
from tars.report import Reporter

for name in ("auto", "maker/nested", "maker/listed"):
    print(onnx_in(ModelStore(Reporter()).fetch(speaker_model(name))).read_text())
"""


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        body, hub = self.answer(), self.server
        if hub.cut_after and len(body) > hub.cut_after:
            body, hub.is_down = body[: hub.cut_after], True
        self.wfile.write(body[::-1] if hub.garbles and len(body) > MEGABYTE else body)

    def answer(self):
        hub = self.server
        repository, _, name = urlsplit(self.path).path.strip("/").partition("/resolve/main/")
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        hub.requests.append((self.command, self.path, start))
        content = hub.repositories.get(repository, {}).get(name)
        if files := hub.repositories.get(repository.removeprefix("api/models/") if not name else ""):
            content = json.dumps({"id": repository, "siblings": [{"rfilename": each} for each in files]}).encode()
        if content is None or hub.is_down:
            self.send_error(503 if hub.is_down else 403)
            return b""
        small = hashlib.sha1(b"blob %d\0%s" % (len(content), content))
        self.send_response(206 if start else 200)
        self.send_header("ETag", (hashlib.sha256(content) if len(content) > MEGABYTE else small).hexdigest())
        self.send_header("Content-Length", len(content) - start)
        self.end_headers()
        return content[start:]

    def log_message(self, *_):
        pass


class Hub(ThreadingHTTPServer):
    def __init__(self, cache):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {"maker/model": dict(PUBLISHED)}
        self.requests = []
        self.cut_after, self.is_down, self.garbles = 0, False, False
        self.cache = cache
        self.model = cache / "models" / "maker--model"

    def fetch(self, script=FETCH, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        own = {"TARS_CACHE": str(self.cache), "HF_ENDPOINT": self.address, "HF_HUB_OFFLINE": "0"}
        own |= {"HF_HOME": str(self.cache / "hf"), "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
        command = [sys.executable, "-c", script]
        return subprocess.run(command, env=inherited | own | variables, capture_output=True, text=True)

    def starts_of_weights(self):
        return [start for verb, path, start in self.requests if verb == "GET" and path.endswith(".safetensors")]


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.shutdown()


@pytest.fixture
def dead_address():
    with socket.socket() as held:  # bound and not listening, so that it refuses
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_a_model_is_fetched_once_with_progress_and_nothing_on_the_screen(hub):
    result = hub.fetch()
    assert (result.returncode, result.stderr) == (0, "")
    assert (hub.model / "model.bin").read_bytes() == WEIGHTS
    steps = [json.loads(line) for line in result.stdout.splitlines()]
    assert steps == sorted(steps) and steps[-1] == [len(WEIGHTS) + 4] * 2
    assert any(MEGABYTE < done < len(WEIGHTS) for done, _ in steps)
    assert not list(hub.cache.rglob("*.safetensors*"))

    hub.requests.clear()
    assert hub.fetch().returncode == 0
    assert hub.requests == []


def test_a_converted_copy_on_the_hub_is_preferred(hub):
    ready = {"config.json": b"{}", "tokenizer.json": b"[]", "vocabulary.txt": b"a", "model.bin": b"ready"}
    hub.repositories["maker/ready"] = ready
    assert hub.fetch().returncode == 0
    assert {path.name: path.read_bytes() for path in hub.model.iterdir()} == ready
    assert hub.starts_of_weights() == []


def test_a_cut_download_resumes_in_the_next_run(hub):
    hub.cut_after = 21 * MEGABYTE
    result = hub.fetch()
    assert result.stderr.startswith("Cannot download maker/model") and result.stderr.count("\n") == 1
    assert not hub.model.exists()

    hub.cut_after, hub.is_down, hub.requests = 0, False, []
    assert hub.fetch().returncode == 0
    assert hub.starts_of_weights() == [20 * MEGABYTE]
    assert (hub.model / "model.bin").read_bytes() == WEIGHTS


def test_a_garbled_download_is_refused_and_not_resumed(hub):
    hub.garbles = True
    assert "model.safetensors of maker/model arrived damaged" in hub.fetch().stderr
    hub.garbles = False
    assert hub.fetch().returncode == 0
    assert hub.starts_of_weights() == [0, 0]


def test_a_proxy_is_used(hub, dead_address):
    assert hub.fetch(HF_ENDPOINT=dead_address, HTTP_PROXY=hub.address).returncode == 0
    assert all(path.startswith(dead_address) for _, path, _ in hub.requests)


def test_no_connection_is_one_sentence(hub, dead_address):
    result = hub.fetch(HF_ENDPOINT=dead_address)
    assert result.stderr.startswith("Cannot download maker/") and result.stderr.count("\n") == 1
    assert "check HF_ENDPOINT" in result.stderr


def test_offline_mode_sends_nothing(hub):
    assert "HF_HUB_OFFLINE is set" in hub.fetch(HF_HUB_OFFLINE="1").stderr
    assert hub.requests == []


def test_a_name_that_the_hub_lacks(hub):
    hub.repositories.clear()
    assert hub.fetch().stderr.startswith("The hub has no config.json for maker/model")


def test_a_speaker_model_is_found_whatever_its_file_is_called(hub):
    hub.repositories = {
        SPEAKERS.name: {SPEAKERS.files[0]: b"default"},
        "maker/nested": {"onnx/model.onnx": b"nested"},
        "maker/listed": {"README.md": b"", "ecapa_int8.onnx": b"variant", "ecapa.onnx": b"listed"},
    }
    assert hub.fetch(FETCH_SPEAKERS).stdout.split() == ["default", "nested", "listed"]
