"""The GM's clock, and letting time pass."""

from typing import Annotated, cast, get_args

from commands.framework.options import Who, argument, option
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.ways import Reading
from commands.framework.writing import Acting, Ordering
from commands.render.status import clock_text
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.clock import Mode, format_time, parse_duration, parse_time
from ledger.game.model import Command
from ledger.game.names import choose
from ledger.game.state import Game
from ledger.game.timekeeping import SetClock, Wait
from projections.status import clock_of

MODES = get_args(Mode)
Duration = Annotated[str, argument("DURATION", "Such as 90m, 8h, 3d, 2w or 1d12h.")]
ModeName = Annotated[
    str, option("--mode", "MODE", "exploration, resting or downtime.", lambda game: MODES)
]
Span = Annotated[str, option("--span", "DURATION", "How far characters may go on. Default: 24h.")]


@Reading.command
def show(campaign: Campaign) -> Reply:
    """Show the time, the mode and the span.

    rollbook clock show
    """
    clock = clock_of(campaign.game)
    return Reply(clock, [clock_text(clock)])


@Ordering.command
def advance(game: Game, duration: Duration, mode: ModeName = "", span: Span = "24h") -> Command:
    """Move the clock on.

    rollbook clock advance 3d --mode downtime --span 2w
    """
    return _setting(game, game.now.clock.time + parse_duration(duration), mode, span)


@Ordering.command
def move(
    game: Game,
    time: Annotated[list[str], argument("TIME", 'Such as "day 183" or "day 3 14:00".')],
    mode: ModeName = "",
    span: Span = "24h",
) -> Command:
    """Move the clock on to a time.

    rollbook clock set "day 183" --mode exploration
    """
    return _setting(game, parse_time(" ".join(time)), mode, span)


@Acting.command
def wait(pen: Pen, who: Who, duration: Duration) -> Reply:
    """Let time pass for one character.

    rollbook wait Mira 8h
    """
    character, campaign = pen.game.character_named(who), pen.campaign
    staying = Wait(character.id, 0)
    moment = campaign.moment_of(campaign.draft(staying, during=pen.during(staying)))
    until = character.time(moment) + parse_duration(duration)
    return pen.reply(pen.order(Wait(character.id, until)))


def _setting(game: Game, time: int, mode: str, span: str) -> SetClock:
    clock = game.now.clock
    if time < clock.time:
        cause = game.causes["clock"]
        raise Refusal(
            f"The clock is at {format_time(clock.time)} ({cause}), and only moves on. Undo that "
            "setting if it was wrong, or enter a past action with --during.",
            hint("undo", cause),
        )
    chosen = cast(Mode, choose("mode", mode, MODES)) if mode else clock.mode
    return SetClock(time, chosen, parse_duration(span))
