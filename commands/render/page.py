"""The report, as one web page that needs nothing else."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from commands.framework.terminal import printable
from commands.render.entries import brief, standing_of
from commands.render.status import clock_text
from ledger.game.words import count
from ledger.history.entry import SHORT
from projections.advances import Advance
from projections.entries import ROUTINE, EntryView
from projections.fairness import CAVEAT, Tally, bins
from projections.report import Report

HEADER = "<!doctype html>\n<!-- A Rollbook report -->\n"


def render(report: Report) -> Iterator[bytes]:
    loader = PackageLoader("commands.render")
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"brief": brief, "bins": bins, "counted": count, "steps": _steps}
    environment.tests["notable"] = _notable
    script, style = (loader.get_source(environment, f"report.{kind}")[0] for kind in ("js", "css"))
    page = environment.get_template("report.html").generate(
        report._asdict(),
        now=clock_text(report.clock),
        caveat=CAVEAT,
        rows=map(_row, report.log),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        style=Markup(style),
    )
    yield HEADER.encode()
    yield from (chunk.encode() for chunk in page)


def _notable(tally: Tally) -> bool:
    return tally.verdict == "unusual" or (tally.verdict == "consistent" and tally.sides == 20)


def _row(view: EntryView) -> Markup:
    """One entry as JSON, with nothing in it that could end the script element that holds it."""
    details = [*(view.working if view.gist else ()), *filter(None, [standing_of(view)])]
    kind = "routine" if view.type in ROUTINE and view.status == "applied" else view.status
    row = (view.id[:SHORT], view.time[:16], view.game_time, view.author, kind, brief(view))
    text = msgspec.json.encode([*map(printable, row), [*map(printable, details)]]).decode()
    return Markup(text.replace("<", "\\u003c"))


def _steps(advances: Sequence[Advance], entries: int, most: int) -> str:
    """An SVG path, in a box of 100 by 100, that climbs a step at each advance."""
    climbs = (
        f"H{100 * each.place / entries:.1f}V{100 - 100 * number / most:.1f}"
        for number, each in enumerate(advances, 1)
    )
    return f"M0 100{''.join(climbs)}H100"
