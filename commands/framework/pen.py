"""Writing entries for a command, with the options that its user gave."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import Line, to_type
from commands.render.entries import entry_lines
from commands.slips import slips
from ledger.casting import Cast, cast
from ledger.errors import hint
from ledger.game.clock import TRACKS
from ledger.game.model import Command, Contingent
from ledger.game.state import Game
from ledger.history.entry import SHORT
from ledger.history.graph import stamped_id
from ledger.secrecy import readable_rows
from projections.entries import EntryView, Judged
from projections.lookup import entry_named


class Rehearsed(Exception):
    """A rehearsal has checked all that it can of this command."""


class Unforeseeable(Rehearsed):
    """A rehearsal cannot tell what the game is like after this command."""


class Pen:
    def __init__(self, session: Session, during: str = "") -> None:
        self.session, self.campaign = session, session.campaign
        self.note, self._during = session.note, during

    @property
    def game(self) -> Game:
        return self.campaign.game

    def during(self, command: Command) -> str:
        """The entry that began the period of `--during`, on the track that a command is under."""
        if not self._during:
            return ""
        seen = entry_named(self.campaign.timeline, self._during).seen
        if not command.under:
            self.session.warn(["--during makes no difference to this, which takes no game time."])
            return ""
        return stamped_id(seen[TRACKS.index(command.under)]) or self.campaign.folder.campaign

    def order(self, command: Command) -> str:
        with self._checked(command):
            return self.campaign.order(command, self.note, self.during(command))

    def roll(self, command: Command, how: Cast) -> str:
        with self._checked(command):
            id, events = cast(self.campaign, command, how, self.note, self.during(command))
        for event in events:
            if loss := event.loss(self.game):
                self.session.confirm(loss)
        return id

    def stop_if_rehearsing(self) -> None:
        """For a command that rewrites the past, which a rehearsal does not hold."""
        if self.campaign.unforeseen is not None:
            raise Unforeseeable

    def judged(self, id: str) -> Judged:
        if self.campaign.unforeseen is not None:
            raise Rehearsed
        return Judged.of(self.campaign.timeline, id)

    def view(self, id: str) -> EntryView:
        return self.judged(id).view()

    def reply(self, id: str, *more: str | Line) -> Reply:
        each = self.judged(id)
        if each.hidden_rows() and self.campaign.is_gm:
            rows = {hash: row.text for hash, row in readable_rows(self.campaign).items()}
            if each.hidden_rows() <= rows.keys():
                each.rows = rows
                private = "Only you can see that row, until you share the campaign or run:"
                more = (private, to_type(hint("reveal", id[:SHORT])), *more)
        view = each.view()
        return Reply(view, chain(entry_lines(view), more))

    def replies(self, ids: Iterable[str]) -> Reply:
        views = [self.view(id) for id in ids]
        return Reply(views, chain.from_iterable(map(entry_lines, views)))

    @contextmanager
    def _checked(self, command: Command) -> Iterator[None]:
        """Asks about slips once the command is known to be allowed."""
        unforeseen = (self.campaign.unforeseen or set()).intersection(command.characters())
        doubts = list(slips(self.game, command))
        try:
            yield
        except Contingent:
            if unforeseen:
                raise Rehearsed from None
            raise
        for doubt in doubts:
            self.session.confirm(doubt)
