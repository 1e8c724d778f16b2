"""The manual names only what exists: pages, headings, source files, commands and their options."""

import re
import shlex
from pathlib import Path

from markdown_it import MarkdownIt

from scripts.interface.parts import commands

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
TOKENS = {page: MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")) for page in PAGES}


def inline(page):
    return [child for token in TOKENS[page] for child in token.children or ()]


def links(page):
    found = (each.attrs.get("href") or each.attrs.get("src") for each in inline(page))
    pictures = re.findall(r'<img src="([^"]+)"', page.read_text(encoding="utf-8"))
    return [link for link in (*found, *pictures) if link and "://" not in link]


def anchors(page):
    tokens = TOKENS[page]
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code(page):
    blocks = [token.content for token in TOKENS[page] if token.type in ("fence", "code_block")]
    return "\n".join([*blocks, *(each.content for each in inline(page) if each.type == "code_inline")]).splitlines()


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    dead = []
    for page in PAGES:
        for link in links(page):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.name}: {link}")
    assert dead == []
    assert set(PAGES[1:]) - {ROOT / link.partition("#")[0] for link in links(PAGES[0])} == set()


def test_every_source_file_that_is_named_exists():
    folders = ("tars", "tests", "scripts", "benchmarks", "training")
    files = [f"/{path.relative_to(ROOT).as_posix()}" for folder in folders for path in (ROOT / folder).rglob("*.py")]
    named = {name for page in PAGES for line in code(page) for name in re.findall(r"(?<![\w*/])[\w/]+\.py\b", line)}
    assert [name for name in sorted(named) if not any(file.endswith(f"/{name}") for file in files)] == []


def test_every_command_and_option_that_is_shown_exists():
    known, unknown = dict(commands()), []
    for page in set(PAGES) - {ROOT / "docs" / "reference.md"}:
        for line in filter(re.compile(r"(\$ )?tars [a-z-]").match, code(page)):
            words = shlex.split(line.removeprefix("$ "), comments=True)
            name = next((name for name in (" ".join(words[:3]), " ".join(words[:2])) if name in known), "tars")
            options = {"--help", *(flag for each in known[name].params for flag in (*each.opts, *each.secondary_opts))}
            used = {word.strip("[]") for word in words if re.match(r"\[?--?[a-z]", word)}
            if used - options or (name == "tars" and not words[1].startswith("-")):
                unknown.append(f"{page.name}: {line}")
    assert unknown == []
