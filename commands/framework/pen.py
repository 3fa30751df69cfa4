"""Writing entries for a command, with the options that its user gave."""

from collections.abc import Iterable
from itertools import chain

from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import Line
from commands.render.entries import entry_lines
from ledger.casting import Cast, cast
from ledger.game.clock import TRACKS
from ledger.game.model import Command
from ledger.game.state import Game
from ledger.history.graph import stamped_id
from ledger.secrecy import reveal_rows
from projections.entries import EntryView, view_of
from projections.lookup import entry_named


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
            return ""
        return stamped_id(seen[TRACKS.index(command.under)]) or self.campaign.folder.campaign

    def order(self, command: Command) -> str:
        return self.campaign.order(command, self.note, self.during(command))

    def roll(self, command: Command, how: Cast) -> str:
        id, events = cast(self.campaign, command, how, self.note, self.during(command))
        for event in events:
            if loss := event.loss(self.game):
                self.session.confirm(loss)
        return id

    def view(self, id: str) -> EntryView:
        reveal_rows(self.campaign)
        return view_of(self.campaign.timeline, id)

    def reply(self, id: str, *more: str | Line) -> Reply:
        view = self.view(id)
        return Reply(view, chain(entry_lines(view), more))

    def replies(self, ids: Iterable[str]) -> Reply:
        views = [self.view(id) for id in ids]
        return Reply(views, chain.from_iterable(map(entry_lines, views)))
