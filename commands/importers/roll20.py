"""Rolls from a saved page of Roll20's chat archive."""

import base64
import binascii
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from commands.importers.outside_rolls import ReadRoll, in_time_order, read_roll, thrown
from commands.importers.text import parse_json
from ledger.errors import Refusal
from ledger.game.dice.rolling import RolledGroup
from ledger.storage.files import open_input

_DATA = re.compile(rb"""var\s+msgdata\s*=\s*["']([A-Za-z0-9+/=\s]*)["']""")
_PUBLIC = ("general", "rollresult", "emote", "desc")  # any other kind may have been private


def read_roll20(path: Path) -> list[ReadRoll]:
    with open_input(path) as file:
        match = _DATA.search(file.read())
    try:
        pages = match and parse_json(base64.b64decode(match[1]), f"The chat data in {path}")
    except binascii.Error:
        pages = None
    if not isinstance(pages, list):
        raise Refusal(
            f"{path} has no readable msgdata, the chat data of a Roll20 archive. Pages saved from "
            "2017 to 2020 hold it, and newer ones may not. Save the archive's page again as HTML "
            "only, or put the rolls in a spreadsheet with the columns who, die and face."
        )
    messages = {id: each for page in pages if isinstance(page, dict) for id, each in page.items()}
    return in_time_order(
        roll for id, each in messages.items() if isinstance(each, dict) for roll in _rolls(id, each)
    )


def _rolls(id: str, message: dict[str, Any]) -> Iterator[ReadRoll]:
    inline = message.get("inlinerolls")
    rolls = inline if isinstance(inline, list) else []
    if str(message.get("type")).endswith("rollresult"):
        rolls = [{"expression": message.get("origRoll"), "results": message.get("content")}, *rolls]
    for index, roll in enumerate(rolls):
        if message.get("type") in _PUBLIC:
            who, time = message.get("who"), message.get(".priority")
            yield read_roll(f"roll20:{id}:{index}", who, time, partial(_read, roll))
        else:
            yield None


def _read(roll: Any) -> tuple[Any, Any, Iterator[RolledGroup]]:
    result = json.loads(roll["results"]) if isinstance(roll["results"], str) else roll["results"]
    return roll["expression"], result["total"], _dice(result["rolls"])


def _dice(nodes: list[Any]) -> Iterator[RolledGroup]:
    for node in nodes:
        if node["type"] == "G":
            for group in node["rolls"]:
                yield from _dice(group)
        elif node["type"] == "R" and node.get("results"):
            faces = ((each["v"], not each.get("d")) for each in node["results"])
            yield thrown(3, faces, low=-1) if node.get("fate") else thrown(node["sides"], faces)
