"""A character exported from Foundry's New Era system."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ledger.game.names import fold
from ledger.systems.newera.skills import HEADINGS, KNOWLEDGE


def read_actor(data: Any, problem: Callable[[str, str], None]) -> dict[str, str] | None:
    system = _map(_map(data).get("system"))
    if not _map(system.get("abilities")) or not isinstance(data.get("name"), str):
        return None
    cells = {key: str(value) for key, value in _Actor(system, problem).values()}
    return {"name": data["name"].strip(), **cells}


class _Actor:
    def __init__(self, system: dict[str, Any], problem: Callable[[str, str], None]) -> None:
        self.system, self.problem = system, problem

    def values(self) -> Iterator[tuple[str, int]]:
        system = self.system
        for name, ability in _map(system["abilities"]).items():
            if "score" not in _map(ability):
                self.problem(f"abilities.{name}", "it has no score. Is this New Era's sheet?")
                continue
            yield name, self.number(ability, "score", name)
            yield from _unless_zero(f"{name}.bonus", self.number(ability, "bonus", name))
        for name, skill in (_map(system.get("skills")) | _map(system.get("magic"))).items():
            yield from self.skill(_skill_name(name), _map(skill))
        for item in map(_map, _items(system.get("knowledges"))):
            yield from self.subject(KNOWLEDGE, item)
        for item in map(_map, _items(system.get("specialties"))):
            yield from self.subject(
                f"{_skill_name(item.get('defaultParent') or HEADINGS[0])}/", item
            )
        yield from _unless_zero("caster-level", self.number(system, "casterLevel", "system"))
        if money := _map(system.get("money")):
            yield "money", sum(self.number(money, kind, "money") for kind in ("digital", "cash"))

    def skill(self, key: str, skill: dict[str, Any]) -> Iterator[tuple[str, int]]:
        bonus = self.number(skill, "bonus", key)
        if skill.get("grandMaster") in (True, "true"):
            bonus += self.number(self.system, "level", "system")
        yield from _unless_zero(key, self.number(skill, "level", key))
        yield from _unless_zero(f"{key}.bonus", bonus)

    def subject(self, family: str, item: dict[str, Any]) -> Iterator[tuple[str, int]]:
        # A sheet key cannot hold these marks, and Foundry leaves blank rows behind.
        subject = re.sub(r"[./=()]", " ", str(item.get("subject") or "")).strip()
        values = dict(self.skill(key := family + (subject or "unnamed"), item))
        if subject or values:
            yield from ({key: 0} | values).items()

    def number(self, holder: dict[str, Any], field: str, where: str) -> int:
        text = str(holder.get(field) or 0).strip()
        if match := re.fullmatch(r"([+-]?[0-9]{1,15})(\.0*)?", text):
            return int(match[1])
        self.problem(f"{where}.{field}", f'"{text[:40]}" is not a whole number.')
        return 0


def _skill_name(key: object) -> str:
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", str(key))).removesuffix("-magic")


def _unless_zero(key: str, value: int) -> list[tuple[str, int]]:
    return [(key, value)] if value else []


def _map(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else list(_map(value).values())
