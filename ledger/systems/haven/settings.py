"""Haven's settings."""

from typing import Annotated, Literal

from msgspec import Meta

from ledger.game.settings import Positive, Setting

ACTIONS_PER_TURN = Setting("haven.actions-per-turn", 1)
TRAINER_BONUS = Setting(
    "haven.trainer-bonus", "score", Literal["score", "modifier"], "score or modifier"
)
MASTERY_KILLS = Setting[tuple[int, ...]](
    "haven.mastery-kills",
    (10, 30, 100),
    Annotated[tuple[Positive, ...], Meta(min_length=1, max_length=20)],
    "up to 20 counts above 0, such as 10,30,100",
)
