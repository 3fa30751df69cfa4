"""Where a campaign stands: the clock, who can still do what, and what awaits someone."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from ledger import outside
from ledger.campaign import Campaign
from ledger.game.clock import format_duration, format_time
from ledger.game.digest import digest
from ledger.game.haven.turns import actions_left
from ledger.game.newera.practice import bars
from ledger.game.state import Character, Game
from ledger.game.words import count
from ledger.history.device import fingerprint
from ledger.membership import requests
from ledger.storage.findings import stream_of
from projections.entries import Judged
from projections.review import awaiting
from projections.sheet import lockouts


class ClockView(Struct):
    time: str
    mode: str
    span: str
    until: str
    haven_turn: int | None  # if one is open
    in_use: bool  # Haven needs no clock


class Prospects(Struct):
    name: str
    time: str
    notes: list[str]


class Unanswered(Struct):
    id: str
    summary: str
    waited: str
    keeper: str  # the GM whose device alone can answer


class DeviceView(Struct):
    fingerprint: str
    role: str


class MemberView(Struct):
    name: str
    role: str  # gm, player, left, or asking
    devices: list[DeviceView]
    characters: list[str]


class Status(Struct):
    title: str
    entries: int
    digest: str
    you: str | None
    gm: bool
    clock: ClockView
    characters: list[Prospects]
    unsynced: int | None
    review: int
    unanswered: list[Unanswered]
    unrevealed: int
    requests: list[MemberView]


def status(campaign: Campaign) -> Status:
    game, timeline, role = campaign.game, campaign.timeline, campaign.role
    active = sorted((w for w in game.characters.values() if not w.retired), key=lambda w: w.name)
    return Status(
        title=game.title,
        entries=timeline.head.followed,
        digest=digest(game),
        you=game.name_of(role.member) if role else None,
        gm=campaign.is_gm,
        clock=clock_of(game),
        characters=[
            Prospects(who.name, format_time(who.time(game.now)), list(_prospects(game, who)))
            for who in active
        ],
        unsynced=campaign.store.unshared(stream_of(campaign.device, campaign.store.journal)),
        review=len(awaiting(timeline)),
        unanswered=[
            _unanswered(Judged.of(timeline, each.entry), Judged.of(timeline, each.chain).author)
            for each in timeline.state.seals.open
        ],
        unrevealed=sum(len(who.hidden) for who in active),
        requests=asking(campaign),
    )


def clock_of(game: Game) -> ClockView:
    clock, turn = game.now.clock, game.now.turn
    return ClockView(
        time=format_time(clock.time),
        mode=clock.mode,
        span=format_duration(clock.span),
        until=format_time(clock.end),
        haven_turn=turn.number if turn.open else None,
        in_use="newera" in game.rules.systems or clock.serial > 0,
    )


def members(campaign: Campaign) -> list[MemberView]:
    game, views = campaign.game, []
    for id, name in game.members.items():
        grants = campaign.timeline.head.roster.devices_of(id)
        devices = [DeviceView(fingerprint(g.device), "gm" if g.gm else "player") for g in grants]
        role = "left" if id in game.former_members else min([d.role for d in devices] or ["player"])
        views.append(MemberView(name, role, devices, game.played_by(id)))
    return views + asking(campaign)


def asking(campaign: Campaign) -> list[MemberView]:
    return [
        MemberView(name, "asking", [DeviceView(fingerprint(device), "asking")], [])
        for name, device, _ in requests(campaign)
    ]


def _prospects(game: Game, who: Character) -> Iterator[str]:
    if "newera" in game.rules.systems:
        now, clock = who.time(game.now), game.now.clock
        yield f"{format_duration(clock.end - now)} to spend" if now < clock.end else "out of time"
        recent = dict.fromkeys(attempt.skill for attempt in who.attempts)
        general = max(bars(who, "", now, clock, game.rules), default=None)
        if general:
            yield f"no practice until {format_time(general.until)}"
        for skill in recent:
            bar = max(bars(who, skill, now, clock, game.rules), default=None)
            if bar and bar != general:
                yield f"no {skill} practice until {format_time(bar.until)}"
        for lockout in lockouts(game, who):
            if lockout.skill:
                yield f"no {lockout.skill} training until {lockout.until}"
    if game.now.turn.open:
        yield f"{count(actions_left(game, who, game.now.turn), 'Haven action')} left"


def _unanswered(each: Judged, keeper: str) -> Unanswered:
    try:
        wait = datetime.fromisoformat(outside.now()) - datetime.fromisoformat(each.entry.time)
        waited = format_duration(max(0, int(wait.total_seconds()) // 60))
    except (ValueError, TypeError):  # the time is its author's word, and may be anything
        waited = "an unknown time"
    return Unanswered(each.node.id, each.story().headline, waited, keeper)
