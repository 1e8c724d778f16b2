import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from playwright.sync_api import sync_playwright
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs chromium")


@pytest.fixture
def address(home, no_models):
    home.config.write_text("")
    with subprocess.Popen(
        [sys.executable, "-m", "tars", "serve", "--web", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            line = next(line for line in server.stderr if "browser" in line)
            assert home.token.read_text() not in line
            yield re.search(r"http://[\d.:]+", line)[0]
        finally:
            server.terminate()


def visit(address, token):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        asked, drawn = [], bytearray()
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: socket.on("framereceived", drawn.extend))

        def sees(words):
            for _ in range(1200):
                if words.encode() in drawn:
                    return
                page.wait_for_timeout(100)
            raise AssertionError(f"{words!r} was never drawn")

        assert page.goto(address).status == 401
        assert page.goto(f"{address}/?token=wrong").status == 401
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        sees(f"MCP {address}/mcp/tars")
        assert page.url == f"{address}/"
        page.keyboard.type("The gate code is 4417")
        sees("4417")
        page.keyboard.press("Enter")
        sees("retry")  # which is offered under a reply
        page.keyboard.press("Control+q")
        page.get_by_text("TARS has closed").wait_for()
        assert all(url.startswith(address) for url in asked), asked
        return page.context.cookies()


def test_the_owner_chats_in_a_browser_and_nobody_else_gets_in(address, home, space):
    token = home.token.read_text()
    with ThreadPoolExecutor() as pool:  # Playwright runs an event loop of its own
        [cookie] = pool.submit(visit, address, token).result()
    [chat] = space.episodes.recent()
    assert space.episodes.turns(chat.id)[0].text == "The gate code is 4417"
    assert cookie["httpOnly"] and cookie["value"] != token

    assert httpx2.get(f"{address}/web/static/js/textual.js", trust_env=False).status_code == 401
    sent = {"Cookie": f"{cookie['name']}={cookie['value']}"}
    assert httpx2.post(f"{address}/mcp/tars", headers=sent, trust_env=False).status_code == 401
    for headers in ({}, sent | {"Origin": "http://127.0.0.1:1"}):
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws{address[4:]}/web/ws", additional_headers=headers, proxy=None)
