"""Against a real S3 server on loopback: SeaweedFS, whose program is `weed`."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import httpx
import pytest

from tars.errors import ConfigError, StoreError
from tars.sync.target import Target
from tests.machines import converge

KEY, SECRET = "test-key", "test-secret"
SERVICES = ("master", "volume", "filer", "s3")


@pytest.fixture(autouse=True)
def no_aws(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    if not shutil.which("weed") and not os.environ.get("CI"):
        pytest.skip("needs SeaweedFS")
    with ExitStack() as held:
        names = [f"{service}.port{kind}" for service in SERVICES for kind in ("", ".grpc")]
        ports = {name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}
    identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder := tmp_path / "seaweed").mkdir()
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = """weed server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false
        -master.volumeSizeLimitMB=64 -volume.max=32 -volume.preStopSeconds=0
        -s3 -s3.port.iceberg=0 -s3.config=s3.json""".split()
    with (folder / "log").open("wb") as log:
        command += [f"-{name}={port}" for name, port in ports.items()]
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    variables = {"ACCESS_KEY_ID": KEY, "SECRET_ACCESS_KEY": SECRET, "REGION": "us-east-1", "ENDPOINT_URL": endpoint}
    for name, value in variables.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    try:
        while not is_ready(endpoint):
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.2)
        yield "s3://memories/mine"
    finally:
        server.kill()  # it can ignore a request to stop
        server.wait()


def is_ready(endpoint):
    """An administrator's first write makes the bucket."""
    with suppress(httpx.TransportError, StoreError):
        httpx.get(endpoint, trust_env=False)
        Target("s3://memories").write("other", "file", b"x")
        return True
    return False


def test_two_homes_meet_in_a_bucket(bucket, machine, monkeypatch):
    a, b = machine("a"), machine("b")
    a.target = b.target = bucket
    secret = a.space.memories.remember("The locker is number 58")
    a.sync()
    b.space.memories.remember("Ines keeps bees")
    converge(a, b)
    assert b.texts() == ["Ines keeps bees", "The locker is number 58"]

    before = Target(bucket).sizes("tars")
    b.companion.purge(secret.id)
    converge(b, a)
    assert a.texts() == ["Ines keeps bees"]
    assert Target(bucket).personas() == ["tars"]
    assert before and not before.keys() & Target(bucket).sizes("tars").keys()

    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(StoreError, match=r"\(SignatureDoesNotMatch\): check the bucket and the keys"):
        a.sync()


def test_without_keys_no_client_is_made(monkeypatch):
    monkeypatch.setattr("tars.sync.target.S3Store", None)
    with pytest.raises(ConfigError, match="AWS_ACCESS_KEY_ID"):
        Target("s3://memories", "http://127.0.0.1:1")
