"""A campaign, open and locked: the only way to write to one."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from eventsourcing.persistence import PersistenceError
from msgspec import Raw
from msgspec.structs import replace

from ledger import outside
from ledger.errors import Refusal, hint
from ledger.game.clock import Moment
from ledger.game.dice import Dice
from ledger.game.model import Command, Event
from ledger.game.names import check_text, slug
from ledger.game.state import Game
from ledger.history.catalog import check_limits
from ledger.history.device import Key
from ledger.history.entry import Entry, Throw, canonical
from ledger.history.graph import Node, link, node_of
from ledger.history.judge import Judge
from ledger.history.members import AskToJoin
from ledger.history.record import command_of
from ledger.history.roster import Grant
from ledger.history.verdict import UNSETTLING, Change
from ledger.progress import Progress, tracked, unwatched
from ledger.storage.findings import Filed, stream_of
from ledger.storage.folder import Folder, is_own
from ledger.storage.home import Home
from ledger.storage.journals import Journals
from ledger.storage.scribe import Scribe
from ledger.storage.store import Store, new_journal
from ledger.storage.timeline import Timeline

ENTRY_LIMIT = 8 * 2**20  # bytes, which keeps any entry's YAML inside the limit for a file
BATCH = 8_000  # entries
STORAGE_ERRORS = (OSError, sqlite3.Error, PersistenceError)


class Draft(NamedTuple):
    """An entry before its events and signature, at the place that it would take."""

    node: Node
    entry: Entry
    command: Command


class Campaign:
    """Proposed entries show in the timeline at once, but are written only by `commit`."""

    def __init__(
        self, folder: Folder, home: Home, store: Store, timeline: Timeline, progress: Progress
    ) -> None:
        self.folder, self.home, self.progress = folder, home, progress
        self.store, self.timeline = store, timeline
        self.journals = Journals(folder.path, store)
        self.scribe = Scribe(self.journals, self._slug_of, home.working_copy(folder) / "set-aside")
        self.proposed: list[Filed] = []
        self.starts: list[int] = []  # where in `proposed` each line of a run began
        self.rolled = 0  # for how many of the proposed entries the ledger has rolled
        # While rehearsing, the characters whose sheets depend on dice that are not yet rolled.
        self.unforeseen: set[str] | None = None
        self.arrived: list[int] = []  # the arrivals taken in since it was opened
        self.changes: list[Change] = []  # the outcomes that those changed
        self.warnings: list[str] = []

    @property
    def game(self) -> Game:
        return self.timeline.state.game

    @cached_property
    def key(self) -> Key:
        return self.home.key(self.folder.campaign)

    @cached_property
    def device(self) -> str:
        """Empty if this machine has no key for the campaign."""
        stored = self.home.read_key(self.folder.campaign)
        return stored.device if stored else ""

    @property
    def role(self) -> Grant | None:
        return self.timeline.head.roster.grant_of(self.device)

    @property
    def is_gm(self) -> bool:
        return bool(self.role and self.role.gm)

    def member(self) -> str:
        """The member at this device, who must be able to write."""
        if self.role:
            return self.role.member
        if not self.device:
            self.home.key(self.folder.campaign)
        if self.device in self.timeline.head.roster.removed:
            reason = "This device was removed from the campaign. It can ask to join with a new key."
            raise Refusal(reason, hint("join", "--as", "NAME"))
        reason = "A GM has not admitted this device yet. Once one has, sync to hear of it."
        raise Refusal(reason, hint("sync"))

    def use_key(self, key: Key) -> None:
        self.home.save_key(self.folder.campaign, key)
        if self.device:
            self.store.use_journal(new_journal())
        self.key, self.device = key, key.device

    def refresh(self) -> None:
        """Takes in whatever the files hold, and writes out whatever they never got."""
        head = self.timeline.head
        first_open = not head.followed
        for name in self.journals.take_in(self.progress):
            if not is_own(name) and (damage := self.journals.contents(name).damage):
                self.warnings.append(
                    f"{name}:{damage[0].line}: {damage[0].message} Rollbook did not write that "
                    "file, so it leaves it alone and does not share it."
                )
            # Judging can go on while workers read. Entries that wait are looked at again each
            # time, so batches grow with them, which keeps the work linear.
            if first_open and self.store.count - head.followed > BATCH + len(head.waiting):
                self.timeline.progress = unwatched
                self._follow()
                self.timeline.progress = self.progress
        self._follow()
        self._export()

    def draft(
        self,
        command: Command,
        dice: Throw | None = None,
        note: str = "",
        during: str = "",
        follows: Sequence[str] = (),
    ) -> Draft:
        """`follows` are parents to name besides the members' newest entries."""
        if not isinstance(command, AskToJoin):
            self.member()
        check_limits(command)
        if note:
            check_text(note, "note")
        n, prev = self._last_own()
        head = self.timeline.head
        entry = Entry(
            device=self.device,
            journal=self.store.journal,
            n=n + 1,
            time=outside.now(),
            command=Raw(canonical(command)),
            prev=prev,
            parents=tuple(id for id in (*head.heads, *follows) if id != prev),
            dice=dice,
            note=note,
            during=during,
            batch=self.proposed[0].signed.id if self.proposed else "",
        )
        node = node_of("0" * 64, canonical(entry))
        link([node], self.timeline.node, head.admissions)
        head.roster.authorise([node], self.timeline.node, kept=set())
        node.place = head.placed
        return Draft(node, entry, command)

    def decide(self, draft: Draft, dice: Dice | None = None) -> list[Event]:
        """The events that the rules give a draft, or their refusal."""
        judge = Judge(self.timeline.state, self.timeline, {})
        return judge.decide(draft.node, draft.entry, draft.command, dice or Dice(None))[0]

    def moment_of(self, draft: Draft) -> Moment:
        return Judge(self.timeline.state, self.timeline, {}).moment_of(*draft)

    def propose(self, draft: Draft, events: list[Event]) -> str:
        """Signs a draft and has it judged like anyone else's entry. Returns its id."""
        if self.unforeseen is not None:
            for event in events:
                event.apply(self.game, "an earlier line")
            return ""
        entry = replace(draft.entry, events=Raw(canonical(events)))
        signed = self.key.sign(canonical(entry))
        if len(signed.body) > ENTRY_LIMIT:
            raise Refusal("That is too much for one entry (over 8 MB). Do it in smaller parts.")
        with self.timeline.savepoint():
            self.timeline.add([signed])
            verdict = self.timeline.verdict(signed.id)
            if verdict and verdict.status in UNSETTLING:
                raise Refusal(verdict.reason or "The entry's dice do not give its events.")
        self.proposed.append(Filed(signed, entry.device, entry.journal, entry.n))
        return signed.id

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Takes back all that was proposed inside, if that raises."""
        proposed, rolled = len(self.proposed), self.rolled
        try:
            with self.timeline.savepoint():
                yield
        except Exception:
            del self.proposed[proposed:]
            self.rolled = rolled
            raise

    @contextmanager
    def rehearsal(self) -> Iterator[set[str]]:
        """Inside, nothing is signed or rolled, and a copy of the game takes the certain effects.

        So whatever is refused there would be refused whatever the dice, unless it is `Contingent`
        and about one of the characters in the set that this gives.
        """
        self.unforeseen = set()
        try:
            with self.timeline.scratch_state():
                yield self.unforeseen
        finally:
            self.unforeseen = None

    def order(self, command: Command, note: str = "", during: str = "") -> str:
        """Proposes a command that rolls no dice."""
        draft = self.draft(command, note=note, during=during)
        return self.propose(draft, self.decide(draft))

    def commit(self) -> None:
        """Writes all that was proposed, or none of it."""
        if not self.proposed:
            return
        self.store.add(self.proposed)
        self.proposed = []
        # The entries are safe now. Whatever fails from here on, the next command makes good.
        try:
            self._export()
            self.timeline.commit()
        except STORAGE_ERRORS as error:
            self.warnings.append(f"The entry is saved, but the cache is behind: {error}.")

    def _follow(self) -> None:
        followed, progress = self.timeline.head.followed, self.timeline.progress
        if count := self.store.count - followed:
            entries = tracked(self.store.since(followed), "Ordering entries", count, progress)
            self.changes += self.timeline.add(entries)
            self.timeline.commit()
            self.arrived += range(followed + 1, followed + count + 1)

    def _export(self) -> None:
        try:
            self.scribe.write(self.journals.unwritten())
        except OSError as error:
            self.warnings.append(
                f"Could not write {error.filename}: {error.strerror}. Your entries are safe on "
                "this machine, and will go into the folder with the first command that can write."
            )
        else:
            self.journals.caught_up()

    def _last_own(self) -> tuple[int, str]:
        if self.proposed:
            return self.proposed[-1].n, self.proposed[-1].signed.id
        n, prev = self.store.last_of(stream_of(self.device, self.store.journal))
        if prev and self.timeline.node(prev) is None:
            # After a restored backup, it can await parents. Nothing new should wait with it.
            self.store.use_journal(new_journal())
            return 0, ""
        return n, prev

    def _slug_of(self, device: str) -> str:
        if grants := self.timeline.head.roster.grants.get(device):
            return slug(self.game.name_of(grants[0].member))
        for node in self.timeline.of_kind(AskToJoin.stored_name()):
            if node.device == device and isinstance(
                ask := command_of(self.timeline, node), AskToJoin
            ):
                return slug(ask.name)
        return "guest"
