"""Abilities and skills: which exist, and how they are spelled."""

from ledger.errors import Refusal, hint
from ledger.game.names import check_name, find, fold, unknown
from ledger.game.state import Game

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
DEFAULT_SCORE = 10
TOP_SCORE = 30

MAGIC = {
    "elemental": ("str",),
    "divine": ("con",),
    "physical": ("dex",),
    "psionic": ("int",),
    "spectral": ("cha",),
    "temporal": ("wis",),
}
SKILLS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(["athletics", "defense", "two-handed"], ("str",)),
    **dict.fromkeys(
        ["agility", "marksmanship", "one-handed", "sleight-of-hand", "stealth"], ("dex",)
    ),
    **dict.fromkeys(["logic", "medicine", "technology"], ("int",)),
    **dict.fromkeys(["insight", "instinct", "perception"], ("wis",)),
    **dict.fromkeys(["deception", "diplomacy", "intimidation", "performance"], ("cha",)),
    "endurance": ("str", "con"),
    "reflex": ("dex", "wis"),
    "determination": ("int", "cha"),
    **MAGIC,
}
KNOWLEDGE = "knowledge:"
# Foundry sheets file some specialties under these. They have no ability, so they cannot be rolled.
HEADINGS = ("other", "spellcasting")


def ability_named(name: str) -> str:
    known = {short: short for short in ABILITIES} | {long: s for s, long in ABILITIES.items()}
    return find("ability", name, known)


def base_skill(skill: str) -> str:
    """`athletics`, for `athletics` and for `athletics/climbing`."""
    return skill.partition("/")[0]


def top_level(skill: str) -> int:
    return 3 if "/" in skill else 10


def known_skills(game: Game) -> list[str]:
    return [*SKILLS, *game.definitions.get("skill", {})]


def abilities_of(game: Game, skill: str) -> tuple[str, ...]:
    """The abilities behind a skill that is not a specialty."""
    if abilities := SKILLS.get(skill):
        return abilities
    if defined := game.defined("skill", skill):
        return defined.values
    if skill.startswith(KNOWLEDGE) and skill != KNOWLEDGE:
        return ("int",)
    define = hint("define", "skill", skill, "ABILITY")
    raise unknown("skill", skill, known_skills(game), define)


def spell_skill(text: str) -> str:
    """The one spelling of a skill or specialty, whether or not the campaign has it."""
    check_name(text)
    parts = [":".join(map(fold, part.split(":"))) for part in text.split("/")]
    if len(parts) > 2 or not all(parts) or any(mark in "".join(parts) for mark in ".=/"):
        raise Refusal(
            f'"{text}" cannot be a skill. Write it like athletics, athletics/climbing or '
            "knowledge:history, with no dot or equals sign."
        )
    return "/".join(parts)


def skill_named(game: Game, text: str) -> str:
    if text in SKILLS:
        return text
    skill = spell_skill(text)
    if not ("/" in skill and base_skill(skill) in HEADINGS):
        abilities_of(game, base_skill(skill))
    return skill
