"""Character sheets."""

from collections.abc import Iterator, Sequence

from commands.framework.terminal import Line, columns
from projections.sheet import SheetView, SkillView


def sheets_lines(sheets: Sequence[SheetView]) -> Iterator[str | Line]:
    for index, sheet in enumerate(sheets):
        yield from [""] * bool(index)
        yield from sheet_lines(sheet)
    if not sheets:
        yield "There are no characters. Add one with: rollbook character add NAME"


def sheet_lines(sheet: SheetView) -> Iterator[str | Line]:
    player = f", played by {sheet.player}" if sheet.player else ""
    yield Line(f"{sheet.name}{player} ({'retired' if sheet.retired else sheet.time})", "bold")
    yield "  " + "   ".join(f"{name} {score}" for name, score in sheet.abilities.items())
    if skills := sheet.trained():
        rows = (_skill_row(name, skill) for name, skill in skills.items())
        yield from columns([("Skill", "Level", "Check", "Points"), *rows])
    facts: list[tuple[str, object]] = []
    if sheet.money is not None:
        facts.append(("Money", f"{sheet.money:,}"))
    if sheet.pool:
        facts.append(("Pool", f"{sheet.pool.name} {sheet.pool.points}".strip()))
    if sheet.saves:
        facts.append(("Saves", ", ".join(f"{name} {by:+}" for name, by in sheet.saves.items())))
    for key, value in sheet.extras().items():
        first, *rest = str(value).splitlines() or [""]
        facts += [(key, first), *(("", line) for line in rest)]
    yield from columns(facts)
    for lockout in sheet.lockouts:
        what = (
            f"Locked out of {lockout.skill} training" if lockout.skill else "Confused: no practice"
        )
        yield Line(f"  {what} until {lockout.until}.", "warning")


def _skill_row(name: str, skill: SkillView) -> tuple[object, ...]:
    check = "" if skill.modifier is None else f"{skill.modifier:+}"
    points = f"{skill.points} of {skill.next_level}" if skill.next_level else skill.points or ""
    return name, skill.level, check, points
