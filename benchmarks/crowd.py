"""Many MCP clients reading and writing while the TUI that serves them records a meeting from a virtual microphone.

python -m benchmarks.crowd [--minutes N] [--clients N] [--pause SECONDS]

It fails on any error, a sentence or an acknowledged write that is missing, a read of over five seconds, or memory
that grows by more than a tenth from the second minute to the last.
"""

import argparse
import asyncio
import os
import random
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path

import httpx2
import numpy as np
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.slow_reads import TARGET, WORDS
from benchmarks.terminal import PAINTED, Terminal, in_terminal
from tars.app.demo import RECORDING
from tars.app.tars import Tars
from tars.app.tokens import owner_token
from tars.audio.recording import Recording
from tars.audio.samples import RATE, Samples
from tars.home import Home
from tars.memory.records import Memory, Turn
from tars.speech.detection import VoiceDetector
from tests.virtual_audio import VirtualAudio

MOST_GROWTH = 1.1
SECONDS_TO_CATCH_UP = 900
CALLS = {"recall": 5, "remember": 2, "record": 1, "briefing": 1, "browse": 1}  # and how often each is made
WRITES = ("remember", "record")
SENTENCES = {3: "launch", 10: "report", 11: "press"}  # lines of the demo meeting, and a word that only each has


@dataclass
class Tally:
    ends: float
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    by_keyword: int = 0
    written: list[str] = field(default_factory=list)
    spoken: Counter[str] = field(default_factory=Counter)
    megabytes: list[float] = field(default_factory=list)

    @property
    def is_on(self) -> bool:
        return time.monotonic() < self.ends


async def connect(stack: AsyncExitStack, url: str, token: str) -> Client:
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False)
    client = Client(streamable_http_client(url, http_client=await stack.enter_async_context(http)))
    await stack.enter_async_context(client)
    await client.list_tools()
    return client


async def visit(number: int, client: Client, pause: float, tally: Tally) -> None:
    dice = random.Random(number)
    for call in count():
        await asyncio.sleep(dice.uniform(0, 2 * pause))
        if not tally.is_on:
            return
        [tool] = dice.choices(list(CALLS), list(CALLS.values()))
        text = f"Note {number}-{call} is about the {' and the '.join(dice.sample(WORDS, 3))}."
        arguments = {"text": text} if tool in WRITES else {"query": text} if tool == "recall" else {}
        began = time.perf_counter()
        result = await client.call_tool(tool, arguments)
        tally.waits[tool].append(time.perf_counter() - began)
        tally.by_keyword += "keyword only" in (reply := result.content[0].text)
        if result.is_error:
            tally.errors[f"{tool}: {reply}"] += 1
        elif tool in WRITES:
            tally.written.append(text)


def sentences() -> dict[str, Samples]:
    """By their words, each with a second of silence after it."""
    detector = VoiceDetector()
    lines = [utterance.samples for block in Recording(RECORDING).blocks() for utterance in detector.feed(block)]
    return {word: np.pad(lines[line], (0, RATE)) for line, word in SENTENCES.items()}


def speak(audio: VirtualAudio, script: dict[str, Samples], tally: Tally) -> None:
    for word, samples in cycle(script.items()):
        audio.say(samples)
        tally.spoken[word] += 1
        if not tally.is_on:
            return


def watch(terminal: Terminal, tally: Tally) -> None:
    """A line for each minute."""
    process = terminal.process
    while tally.is_on:
        samples = []
        while tally.is_on and len(samples) < 60:
            terminal.drain(1)
            samples.append(process.memory_info().rss / 1e6)
        tally.megabytes.append(statistics.median(samples))
        print(
            f"minute {len(tally.megabytes):2}: {tally.megabytes[-1]:5,.0f} MB, {process.num_threads()} threads, "
            f"{process.num_fds()} open files, {sum(map(len, tally.waits.values())):,} calls so far",
            flush=True,
        )


def report_serving(tally: Tally) -> bool:
    """Whether all was well."""
    for tool, waits in sorted(tally.waits.items()):
        print(f"{tool:9} {len(waits):6,} calls, median {statistics.median(waits):5.2f} s, worst {max(waits):5.2f}")
    for error, times in tally.errors.most_common(10):
        print(f"{times} times: {error}")
    slow = sum(wait > TARGET for tool, waits in tally.waits.items() if tool not in WRITES for wait in waits)
    growth = tally.megabytes[-1] / tally.megabytes[:2][-1]
    print(f"Errors: {tally.errors.total()}. Reads over {TARGET:g} s: {slow}. Recalls by keyword: {tally.by_keyword}.")
    print(f"Memory in the last minute: {growth:.2f} times the second's (at most {MOST_GROWTH})", flush=True)
    return not (tally.errors or slow or growth > MOST_GROWTH)


def report_keeping(home: Home, tally: Tally) -> bool:
    """Whether the ledger has everything, after the TUI was killed."""
    with Tars(home) as tars:
        space = tars.open("tars").space
        turns, memories = space.ledger.select(Turn), space.ledger.select(Memory)
        backlog = len(space.jobs.waiting())
    missing = set(tally.written) - {record.text for record in (*turns, *memories)}
    heard = " ".join(turn.text for turn in turns if not turn.text.startswith("Note ")).lower()
    dropped = sum(max(times - heard.count(word), 0) for word, times in tally.spoken.items())
    print(f"Acknowledged writes missing: {len(missing)} of {len(tally.written):,}. Jobs still queued: {backlog}.")
    print(f"Sentences dropped: {dropped} of {tally.spoken.total()}.")
    return not (missing or dropped)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def measure(home: Home, audio: VirtualAudio, minutes: float, clients: int, pause: float) -> bool:
    token, port, script = owner_token(home), free_port(), sentences()
    home.config.write_text(f"[server]\nport = {port}\n")

    async def crowd() -> Tally:
        async with AsyncExitStack() as stack:
            connected = [await connect(stack, f"http://127.0.0.1:{port}/mcp/tars", token) for _ in range(clients)]
            tally = Tally(time.monotonic() + 60 * minutes)
            await asyncio.gather(
                asyncio.to_thread(speak, audio, script, tally),
                asyncio.to_thread(watch, terminal, tally),
                *(visit(number, client, pause, tally) for number, client in enumerate(connected)),
            )
        return tally

    with in_terminal([sys.executable, "-m", "tars"], home.root, size=(50, 160)) as terminal:
        terminal.wait_for(PAINTED)
        terminal.wait_for(f"{port}/mcp")
        terminal.type("/listen\r")
        terminal.wait_for("Waiting for someone", seconds=SECONDS_TO_CATCH_UP)
        tally = asyncio.run(crowd())
        was_served, stopped = report_serving(tally), time.monotonic()
        terminal.type("/stop\r")
        terminal.wait_for("Ended", seconds=SECONDS_TO_CATCH_UP)
        print(f"The transcript was finished {time.monotonic() - stopped:.1f} s after the stop.")
    return report_keeping(home, tally) and was_served


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--pause", type=float, default=2, help="a client's mean wait between its calls, in seconds")
    with tempfile.TemporaryDirectory() as folder:
        audio = VirtualAudio(Path(folder))
        os.environ["PULSE_SERVER"] = audio.address
        audio.start()
        try:
            is_well = measure(Home(Path(folder, "home")), audio, **vars(parser.parse_args()))
        finally:
            audio.stop()
    sys.exit(not is_well)


if __name__ == "__main__":
    main()
