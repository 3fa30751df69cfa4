"""Skills: which exist, and how they are spelled."""

from ledger.errors import Refusal
from ledger.game.definitions import check_abilities
from ledger.game.names import check_name, fold, unknown
from ledger.game.sheets.schema import schema_of
from ledger.game.state import Game
from ledger.steps import BLANK, Step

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
    define = Step.for_gm("define skill", name=skill, ability=BLANK)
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


def skills_in_use(game: Game) -> list[str]:
    """Every skill, and the specialties and knowledges that are on any sheet."""
    sheets = (*game.characters.values(), *game.trainers.values())
    keys = {key.partition(".")[0] for sheet in sheets for key in sheet.numbers}
    return [*known_skills(game), *sorted(key for key in keys if "/" in key or ":" in key)]


def check_new_skill(game: Game, name: str, abilities: tuple[str, ...]) -> None:
    check_abilities("skill", abilities, most=2)
    skill = spell_skill(name)
    if "/" in skill or ":" in skill:
        raise Refusal(f"Specialties and {KNOWLEDGE} subjects need no defining. Just use them.")
    if skill in SKILLS or schema_of(game).is_reserved(skill):
        raise Refusal(f'"{name}" is already a skill or a sheet key. Choose another name.')
