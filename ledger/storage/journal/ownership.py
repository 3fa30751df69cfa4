"""Which journal each device writes to in this working copy. No other copy writes to it."""

from ledger import outside
from ledger.storage.journal.aggregate import stream_of
from ledger.storage.store import Store


class OwnJournals:
    def __init__(self, store: Store) -> None:
        self._store = store
        with store.transaction() as cursor:
            cursor.execute("CREATE TABLE IF NOT EXISTS own_journals (device PRIMARY KEY, journal)")
            cursor.execute("CREATE TABLE IF NOT EXISTS working_copy (identity, journal)")
            cursor.execute("SELECT identity, journal FROM working_copy")
            if (row := cursor.fetchone()) is None:
                row = outside.random_bytes(8).hex(), new_journal()
                cursor.execute("INSERT INTO working_copy VALUES (?, ?)", row)
        self.identity: str = row[0]  # tells a rebuilt store from the one before it
        self._sole: str = row[1]  # release 1.0.0 had one author, whose journal this is

    def of(self, device: str) -> str:
        """Empty if the device has begun none here."""
        for (journal,) in self._store.query(
            "SELECT journal FROM own_journals WHERE device = ?", device
        ):
            return str(journal)
        return self._sole if self._store.journal(stream_of(device, self._sole)).version else ""

    def assign(self, device: str, journal: str) -> None:
        self._store.query("REPLACE INTO own_journals VALUES (?, ?)", device, journal)


def new_journal() -> str:
    return outside.random_bytes(4).hex()
