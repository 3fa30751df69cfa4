"""What reading a journal file finds. Apart from the reader, which most commands never load."""

from typing import NamedTuple

from ledger.history.entry import Signed
from ledger.storage.journal.aggregate import EntryAppended, stream_of


class Filed(NamedTuple):
    """An entry, with where it belongs in its journal and its file."""

    signed: Signed
    device: str
    journal: str
    n: int
    line: int = 0

    @property
    def event(self) -> EntryAppended:
        return EntryAppended(stream_of(self.device, self.journal), self.n, self.signed)


class Damage(NamedTuple):
    line: int
    message: str
    entry: str = ""  # the id that the damaged text seems to have had
