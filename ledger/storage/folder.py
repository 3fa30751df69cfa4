"""The campaign folder: what a group shares. It holds nothing secret and nothing derived."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ledger.errors import Refusal, hint
from ledger.game.model import FORMAT
from ledger.history.entry import Hash
from ledger.history.members import FormatTooNew
from ledger.storage.files import replace_file

MARKER = "rollbook.json"
JOURNALS = "journal"

_COMPANIONS = {
    ".gitattributes": "* text=auto eol=lf\n",
    "README.md": """\
# A Rollbook campaign

This folder is a tabletop campaign's ledger. With Rollbook installed, run these in it:

    rollbook show              the character sheets
    rollbook log               what happened
    rollbook verify            check that nothing was tampered with
    rollbook join --as NAME    ask the GM to let you play

The files under `journal/` are signed. Read them freely, but do not edit them:
`rollbook undo` and `rollbook ruling` put mistakes right.
""",
}
OWN_FILES = (MARKER, *_COMPANIONS)


class NoCampaign(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"{reason} Go to a campaign's folder, name one with -C, or start one.",
            hint("init", "my-campaign", "--gm", "NAME"),
        )


class Marker(Struct):
    campaign: Hash
    format: int


class Folder(NamedTuple):
    path: Path
    campaign: str  # the id of the first entry

    @classmethod
    def at(cls, path: Path) -> "Folder":
        try:
            text = (path / MARKER).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            raise NoCampaign(f"There is no campaign in {path}: it has no {MARKER}.") from None
        marker = read_marker(text)
        if marker is None:
            raise Refusal(
                f"{path / MARKER} is damaged. It is the same in every copy of the campaign, so "
                f"take it from another copy, or from git with: git checkout -- {MARKER}"
            )
        if marker.format > FORMAT:
            raise FormatTooNew(marker.format)
        return cls(path.resolve(), marker.campaign)

    @classmethod
    def around(cls, path: Path) -> "Folder":
        for each in (path, *path.parents):
            if (each / MARKER).exists():
                return cls.at(each)
        raise NoCampaign("There is no campaign in this folder, or in any folder above it.")

    def mark(self) -> None:
        """Writes the folder's own files. The marker goes last: it makes this a campaign."""
        for name, text in _COMPANIONS.items():
            if not (self.path / name).exists():
                replace_file(self.path / name, [text.encode()])
        marker = msgspec.json.encode(Marker(self.campaign, FORMAT))
        replace_file(self.path / MARKER, [msgspec.json.format(marker), b"\n"])


def read_marker(text: bytes) -> Marker | None:
    try:
        return msgspec.json.decode(text.decode("utf-8-sig"), type=Marker)
    except (ValueError, RecursionError):
        return None


def refuse_if_taken(path: Path) -> None:
    if (path / MARKER).exists():
        raise Refusal(f"{path} already holds a campaign.", hint("-C", path, "status"))
    if path.is_file() or any((path / JOURNALS).glob("*")):
        raise Refusal(f"{path} is a file, or has its own {JOURNALS} folder. Choose a new folder.")
