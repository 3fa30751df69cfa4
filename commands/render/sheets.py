"""Character sheets."""

from collections.abc import Iterator, Sequence

from commands.framework.terminal import Line, columns
from projections.sheet import SheetView, SkillView


def no_characters(gm: bool) -> str:
    way = "Add one with: rollbook character add NAME" if gm else "A GM can add them."
    return f"There are no characters yet. {way}"


def sheets_lines(sheets: Sequence[SheetView], gm: bool) -> Iterator[str | Line]:
    for index, sheet in enumerate(sheets):
        if index:
            yield ""
        yield from sheet_lines(sheet)
    if not sheets:
        yield no_characters(gm)


def sheet_lines(sheet: SheetView) -> Iterator[str | Line]:
    yield Line(", ".join(filter(None, [sheet.name, sheet.standing()])), "bold")
    yield "  " + "   ".join(f"{name} {score}" for name, score in sheet.abilities.items())
    if skills := sheet.trained():
        rows = (_skill_row(name, skill) for name, skill in skills.items())
        yield from columns([("Skill", "Level", "Check", "Points"), *rows])
    yield from columns(sheet.facts())
    yield from (Line(f"  {lockout.text()}", "warning") for lockout in sheet.lockouts)


def _skill_row(name: str, skill: SkillView) -> tuple[object, ...]:
    check = "" if skill.modifier is None else f"{skill.modifier:+}"
    points = f"{skill.points} of {skill.next_level}" if skill.next_level else skill.points or ""
    return name, skill.level, check, points
