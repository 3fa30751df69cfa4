"""Rolls from Foundry's chat: `messages.db`, or a folder of unpacked messages."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from commands.importers.outside_rolls import ReadRoll, in_time_order, read_roll, thrown
from commands.importers.text import open_text, parse_json, read_text
from ledger.errors import Refusal
from ledger.game.dice.rolling import RolledGroup

_LOWEST_FACE = {"FateDie": -1, "Coin": 0}


def read_foundry(path: Path) -> list[ReadRoll]:
    latest: dict[str, list[ReadRoll]] = {}  # a later line replaces or deletes an earlier one
    for message in _messages(path):
        if isinstance(message, dict) and isinstance(id := message.get("_id"), str):
            latest[id] = [] if message.get("$$deleted") else list(_rolls(id, message))
    if not latest:
        raise Refusal(
            f"{path} holds no Foundry chat messages. Give a world's messages.db, or for version "
            "11 and later, the folder of JSON files that Foundry's own CLI unpacks from it."
        )
    return in_time_order(roll for rolls in latest.values() for roll in rolls)


def _messages(path: Path) -> Iterator[Any]:
    if path.is_dir() or path.suffix.lower() == ".json":
        for file in sorted(path.rglob("[!.]*.json")) if path.is_dir() else [path]:
            data = parse_json(read_text(file), str(file))
            yield from data if isinstance(data, list) else [data]
        return
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield parse_json(line, f"Line {number} of {path}")


def _rolls(id: str, message: dict[str, Any]) -> Iterator[ReadRoll]:
    rolls = message.get("rolls") or ([message["roll"]] if message.get("roll") else [])
    speaker = message.get("speaker")
    who = isinstance(speaker, dict) and speaker.get("alias")
    who = who or message.get("author") or message.get("user")
    for index, roll in enumerate(rolls if isinstance(rolls, list) else [rolls]):
        if message.get("whisper") or message.get("blind"):
            yield None
        else:
            yield read_roll(
                f"foundry:{id}:{index}", who, message.get("timestamp"), partial(_read, roll)
            )


def _read(roll: Any) -> tuple[Any, Any, Iterator[RolledGroup]]:
    data = json.loads(roll) if isinstance(roll, str) else roll
    return data["formula"], data["total"], _dice(data)


def _dice(term: Any) -> Iterator[RolledGroup]:
    if isinstance(term, str) and term.startswith("{"):
        term = json.loads(term)
    if not isinstance(term, dict):
        return
    if "faces" in term and "results" in term:
        faces = ((each["result"], each.get("active", True)) for each in term["results"])
        yield thrown(term["faces"], faces, _LOWEST_FACE.get(term.get("class", ""), 1))
        return
    for key in ("dice", "terms", "rolls"):
        for inner in term.get(key) or ():
            yield from _dice(inner)
    yield from _dice(term.get("roll"))
