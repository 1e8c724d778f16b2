"""Where things live. Nothing here creates a folder: whoever writes does."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

PROJECT_FOLDER = ".tars"

# All that a home holds: what a project may keep in its repository, and what must stay on this machine.
SHAREABLE = ("config.toml", "agents", "notes-template.md")
PERSONAL = ("spaces", "clients", "exports", "tenant", "token", "tokens.json")

_PACKAGE = Path(__file__).parent
# The wheel carries agents/, config.toml and the demo inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Home:
    """A folder of settings, personas and their memories."""

    root: Path
    # Found by searching upward. It may have come with a cloned repository, so its settings are not trusted.
    is_project: bool = False

    @classmethod
    def find(cls, *, ignore_project: bool = False) -> "Home":
        is_chosen = ignore_project or os.environ.get("TARS_HOME")
        return (None if is_chosen else cls.of_project()) or cls.of_user()

    @classmethod
    def of_project(cls, *folders: Path) -> "Home | None":
        """That of the first of these folders to have one; by default, of the nearest above the working directory."""
        for folder in folders or (Path.cwd(), *Path.cwd().parents):
            if (folder / PROJECT_FOLDER).is_dir():
                return cls(folder.absolute() / PROJECT_FOLDER, is_project=True)
        return None

    @classmethod
    def of_user(cls) -> "Home":
        return cls(_from_environment("TARS_HOME") or platformdirs.user_data_path("tars", appauthor=False))

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def agents(self) -> Path:
        return self.root / "agents"

    @property
    def token(self) -> Path:
        return self.root / "token"

    @property
    def tokens(self) -> Path:
        return self.root / "tokens.json"

    @property
    def tenant(self) -> Path:
        """Names the persona that the owner's REST client last switched to."""
        return self.root / "tenant"

    @property
    def exports(self) -> Path:
        return self.root / "exports"

    @property
    def spaces(self) -> Path:
        return self.root / "spaces"

    def clients(self, persona: str) -> Path:
        return self.root / "clients" / persona

    def space(self, persona: str) -> Path:
        return self.spaces / persona

    def make_private(self) -> None:
        """Close what is TARS's to other users, as after a copy from a backup. The folder itself may hold much else."""
        for name in (*SHAREABLE, *PERSONAL):
            with suppress(OSError):  # it is not there yet, or the disk is read-only
                path = self.root / name
                # A cloned project could have a link lead anywhere.
                if (mode := path.stat().st_mode) & 0o077 and not (self.is_project and path.is_symlink()):
                    path.chmod(mode & 0o700)


def model_cache() -> Path:
    return _from_environment("TARS_CACHE") or platformdirs.user_cache_path("tars", appauthor=False)


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
