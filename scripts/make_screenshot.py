"""Make the README's screenshots from a real run of the demo and a few messages. Needs rsvg-convert and Fira Code."""

import argparse
import asyncio
import subprocess
import tempfile
from pathlib import Path

from tars.app.demo import QUESTION
from tars.app.tars import Tars
from tars.home import Home
from tars.tui.app import TarsApp

ASSETS = Path(__file__).parent.parent / "assets"
ABOUT_ME = ("I live in Ghent and I work at Northwind.", "My sister Ines keeps bees.", "I am allergic to peanuts.")
# Late enough that there are notes, and early enough that the meeting is still playing.
ASK_AFTER_TURNS = 12


def save(app: TarsApp, path: Path) -> None:
    # rsvg-convert drops the spaces that lead a run of text unless it is told to keep them.
    svg = app.export_screenshot(title="tars").replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = svg.replace("font-size: 20px", "font-size: 19.83px")  # at this size Fira Code fits the SVG's cells
    subprocess.run(["rsvg-convert", "--output", path], input=svg.encode(), check=True)


async def say(app: TarsApp, *messages: str) -> None:
    for message in messages:
        app.main.desk.chat.send(message)
        while app.main.desk.chat.is_replying:
            await asyncio.sleep(0.1)


async def photograph(app: TarsApp, size: tuple[int, int], folder: Path) -> None:
    async with app.run_test(size=size) as pilot:
        await app.main.do("demo")
        desk = app.main.desk
        while desk.live.activity and len(desk.live.query(".transcript .text")) < ASK_AFTER_TURNS:
            await asyncio.sleep(0.2)
        await say(app, QUESTION, "How much will it cost?")
        await pilot.pause(0.5)
        save(app, folder / "screenshot.png")

        while desk.live.activity:
            await asyncio.sleep(0.2)
        await say(app, *ABOUT_ME)
        await pilot.resize_terminal(90, 26)
        for action in ("notes", "graph"):
            app.clear_notifications()
            await app.main.do(action)
            await pilot.pause(3)
            save(app, folder / f"{action}.png")
            await pilot.press("escape")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, default=(150, 40), metavar=("COLUMNS", "ROWS"))
    parser.add_argument("--output", type=Path, default=ASSETS, metavar="FOLDER")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.config.write_text('[server]\nenabled = false\n[user]\nname = "Mira"\n')
        with Tars(home) as tars:
            app = TarsApp(tars, "tars")
            try:
                asyncio.run(photograph(app, tuple(arguments.size), arguments.output))
            finally:
                app.close()


if __name__ == "__main__":
    main()
