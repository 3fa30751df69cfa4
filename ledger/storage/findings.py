"""What reading a journal file finds. Apart from the reader, which most commands never load."""

from typing import NamedTuple

from ledger.history.entry import Signed


class Filed(NamedTuple):
    """An entry, with what it takes to shelve it."""

    signed: Signed
    device: str
    journal: str
    n: int
    line: int = 0

    @property
    def stream(self) -> str:
        return stream_of(self.device, self.journal)


class Damage(NamedTuple):
    line: int
    message: str
    entry: str = ""  # the id that the damaged text seems to have had


def stream_of(device: str, journal: str) -> str:
    return f"{device[:32]}/{journal}"
