"""Wording that the rules, the projections and the command line share."""


def count(number: int, noun: str) -> str:
    """Such as `1 point`, or `1,200 entries`."""
    plural = "entries" if noun == "entry" else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
