"""The event store: the append-only log of entries, in the order that they arrived."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from eventsourcing.application import Application
from eventsourcing.persistence import StoredEvent, Tracking
from eventsourcing.sqlite import SQLiteCursor, SQLiteProcessRecorder
from eventsourcing.utils import Environment, EnvType

from ledger import outside
from ledger.history.entry import Signed, hash_of
from ledger.storage.findings import Filed

TOPIC = "rollbook-entry"
SHARED = "sync"  # the follower that tracks what has been pushed
_SIGNED = 64 + 64  # a stored event's state is the id in hex, the signature, then the body


class Corrupt(Exception):
    """The store holds something that was never written to it."""


class Store(Application[str]):
    """A stream for each journal, and one more for each entry that forks a journal.

    Entries go to the recorder as they are, under one fixed topic. The stock mapper is never used,
    since it would turn a stored name into an import.
    """

    log_section_size = 2_000
    recorder: SQLiteProcessRecorder

    def __init__(self, path: Path) -> None:
        settings = {
            "PERSISTENCE_MODULE": "eventsourcing.sqlite",
            "SQLITE_DBNAME": f"file:{quote(os.fsencode(path))}",
            "ORIGINATOR_ID_TYPE": "text",
        }
        super().__init__(settings)
        with self.transaction() as cursor:
            cursor.execute("CREATE TABLE IF NOT EXISTS working_copy (identity, journal)")
            cursor.execute("SELECT identity, journal FROM working_copy")
            if (row := cursor.fetchone()) is None:
                row = outside.random_bytes(8).hex(), new_journal()
                cursor.execute("INSERT INTO working_copy VALUES (?, ?)", row)
        self.identity: str = row[0]  # tells a rebuilt store from the one before it
        self.journal: str = row[1]

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        return Environment(name, env)  # and never os.environ

    def construct_recorder(self) -> Any:
        return self.factory.process_recorder()

    def transaction(self) -> AbstractContextManager[SQLiteCursor]:
        return self.recorder.datastore.transaction(commit=True)

    def query(self, sql: str, *values: object) -> list[Any]:
        with self.transaction() as cursor:
            cursor.execute(sql, values)
            return list(cursor.fetchall())

    def use_journal(self, journal: str) -> None:
        self.query("UPDATE working_copy SET journal = ?", journal)
        self.journal = journal

    @property
    def count(self) -> int:
        """How many entries there are. Each has an arrival number, from 1 to this."""
        return self.recorder.max_notification_id() or 0

    def add(self, entries: Sequence[Filed]) -> list[int]:
        """Appends those that are new, all or none. Returns every one's arrival number."""
        held, taken = self._held(entries)
        new: dict[str, StoredEvent] = {}
        for each in entries:
            id, signature, body = each.signed
            if id not in held and id not in new:
                stream = _fork(each) if (each.stream, each.n) in taken else each.stream
                taken.add((each.stream, each.n))
                new[id] = StoredEvent(stream, each.n, TOPIC, id.encode() + signature + body)
        arrivals = {id: arrival for id, (arrival, _) in held.items()}
        if new:
            arrivals.update(
                zip(new, self.recorder.insert_events([*new.values()]) or (), strict=True)
            )
        return [arrivals[each.signed.id] for each in entries]

    def holds(self, entries: Sequence[Filed]) -> list[bool]:
        """For each, whether the store has it with the very same signature."""
        held, _ = self._held(entries)
        return [held.get(e.signed.id, (0, None))[1] == e.signed.signature for e in entries]

    def since(self, arrival: int) -> Iterator[Signed]:
        """The entries that arrived after this one."""
        while page := self.notification_log.select(arrival + 1, self.log_section_size):
            yield from (_signed(notification.state) for notification in page)
            arrival = page[-1].id

    def entry(self, arrival: int) -> Signed:
        for notification in self.notification_log.select(arrival, 1):
            return _signed(notification.state)
        raise Corrupt

    def last_of(self, stream: str) -> tuple[int, str]:
        """The number and id of a journal's last entry."""
        for event in self.recorder.select_events(stream, desc=True, limit=1):
            return event.originator_version, _signed(event.state).id
        return 0, ""

    def forks(self, since: int) -> list[str]:
        """The entries, among those after an arrival, whose numbers were already taken."""
        sql = "SELECT state FROM stored_events WHERE +rowid > ? AND originator_id GLOB '#*'"
        return [_signed(state).id for (state,) in self.query(sql, since)]

    def unshared(self, stream: str) -> int | None:
        """How many of a journal's entries no sync has pushed. None if there has been no sync."""
        sql = "SELECT count(*) FROM stored_events WHERE rowid > ? AND +originator_id = ?"
        shared = self.followed(SHARED)
        return self.query(sql, shared, stream)[0][0] if shared else None

    def followed(self, follower: str) -> int:
        return self.recorder.max_tracking_id(follower) or 0

    def follow(self, follower: str, arrival: int) -> None:
        if arrival > self.followed(follower):
            self.recorder.insert_tracking(Tracking(follower, arrival))

    def _held(
        self, entries: Sequence[Filed]
    ) -> tuple[dict[str, tuple[int, bytes]], set[tuple[str, int]]]:
        """Arrival number and signature by id; and the journal numbers that are taken."""
        sql = (
            f"SELECT rowid, originator_version, substr(state, 1, {_SIGNED}) FROM stored_events "
            "WHERE originator_id = ? AND originator_version BETWEEN ? AND ?"
        )
        held: dict[str, tuple[int, bytes]] = {}

        def look(stream: str, low: int, high: int) -> Iterator[tuple[str, int]]:
            for arrival, n, state in self.query(sql, stream, low, high):
                held[state[:64].decode("latin-1")] = arrival, state[64:]
                yield stream, n

        numbers = defaultdict(list)
        for each in entries:
            numbers[each.stream].append(each.n)
        taken = {slot for s, ns in numbers.items() for slot in look(s, min(ns), max(ns))}
        for each in entries:
            if each.signed.id not in held and (each.stream, each.n) in taken:
                taken.update(look(_fork(each), each.n, each.n))
        return held, taken


def new_journal() -> str:
    return outside.random_bytes(4).hex()


def _fork(entry: Filed) -> str:
    return f"#{entry.signed.id}"


def _signed(state: bytes) -> Signed:
    body = state[_SIGNED:] if isinstance(state, bytes) else b""
    id = hash_of(body)
    if not body or id.encode() != state[:64]:
        raise Corrupt
    return Signed(id, state[64:_SIGNED], body)
