"""Which editor the user has chosen."""

import os
import re
import shlex
import shutil
import sys


def chosen_editor() -> str:
    """A command for `shlex.split`, or nothing."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    return from_windows(editor.strip() or "notepad") if sys.platform == "win32" else editor


def from_windows(command: str) -> str:
    """There a backslash escapes nothing, a path may have spaces and no quotes, and `code` is code.cmd."""
    words = [command] if shutil.which(command) else re.findall(r'"[^"]*"|\S+', command)
    program, *arguments = (word.strip('"') for word in words)
    return shlex.join([shutil.which(program) or program, *arguments])
