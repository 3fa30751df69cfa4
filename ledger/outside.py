"""The wall clock and randomness: all that the ledger takes from the world, and all tests fake."""

import os
from datetime import datetime


def now() -> str:
    """The local time with its offset, such as `2027-03-01T19:30:00+01:00`."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def random_bytes(count: int) -> bytes:
    return os.urandom(count)
