"""The six abilities, which every sheet has."""

from ledger.game.names import find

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


def ability_named(name: str) -> str:
    known = {short: short for short in ABILITIES} | {long: s for s, long in ABILITIES.items()}
    return find("ability", name, known)
