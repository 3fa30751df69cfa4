"""New Era's settings."""

from typing import Annotated, Literal

from msgspec import Meta

from ledger.game.settings import Positive, Setting

CRITICAL_MARGIN = Setting("newera.critical-margin", 10)
NATURALS = Setting("newera.naturals", "none", Literal["none", "critical"], "none or critical")
PRACTICE_DIFFICULTY = Setting("newera.practice-difficulty", 15)
PRACTICE_PER_DAY = Setting("newera.practice-per-day", 4)
PRACTICE_PER_WEEK = Setting("newera.practice-per-week", 10)
LEVEL_COSTS = Setting[tuple[int, ...]](
    "newera.level-costs",
    (10, 15, 20, 30, 50, 75, 100, 160, 220, 300),
    Annotated[tuple[Positive, ...], Meta(min_length=10, max_length=10)],
    "ten costs above 0, with commas between",
)
PRICE_PER_LEVEL = Setting(
    "newera.price-per-level",
    10,
    Annotated[int, Meta(ge=0, le=1_000_000)],
    "a whole number up to 1,000,000",
)
