"""One run of a command: finding the campaign, opening it, and asking with its lock released."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import typer

from commands.framework.reply import Printout, Reply
from commands.framework.terminal import PROGRESS, Line, Lines, interactive, tell
from commands.menu import is_gms
from ledger.campaign import Campaign
from ledger.errors import Refusal
from ledger.game.dice import FaceNeeded, check_face, die_name, parse_faces
from ledger.health import troubles
from ledger.opening import WorkingCopy
from ledger.storage.files import expanded
from ledger.storage.folder import Folder
from ledger.storage.home import Home

T = TypeVar("T")
Access = Literal["own", "read", "write"]  # "own" opens the campaign for itself, if at all


class Job(NamedTuple):
    access: Access
    json: bool
    work: Callable[["Session"], Reply | None]  # None if it has printed for itself
    writes: bool = False


class Unconfirmed(Refusal):
    def __init__(self, warning: str, preview: tuple[str | Line, ...]) -> None:
        super().__init__(f"{warning} To go ahead, add --yes. Nothing was written.")
        self.warning, self.preview = warning, preview


class Session:
    campaign: Campaign  # while a job that reads or writes is at work

    def __init__(self, directory: Path | None, home: Home | None = None) -> None:
        self.directory = directory and expanded(directory)
        self.home = home or Home.of_user()
        self.json = False
        self.yes = False  # every question is answered in advance
        self.note = ""
        self.gm = True  # until a campaign says otherwise
        self.questions: list[Unconfirmed] | None = None  # if they are being saved for later
        self.agreed: set[tuple[object, ...]] = set()
        self.faces: tuple[int, ...] = ()  # typed at a prompt
        self._told: set[str] = set()
        self._inputs: dict[object, str] = {}

    @cached_property
    def copy(self) -> WorkingCopy:
        folder = Folder.at(self.directory) if self.directory else Folder.around(Path.cwd())
        return WorkingCopy(folder, self.home, PROGRESS)

    def perform(self, job: Job) -> int:
        """A job that has a question stops. Once that is answered, it runs again from the start."""
        self.json = job.json

        def work() -> Printout | None:
            reply = job.work(self)
            return reply and Printout(reply, job.json)

        def opened(campaign: Campaign) -> Printout | None:
            self.campaign = campaign
            return work()

        while True:
            try:
                printout = work() if job.access == "own" else self.use(opened)
            except (Unconfirmed, FaceNeeded) as question:
                self._ask(question)
            except Refusal as refusal:
                raise self.within_rights(refusal) from refusal.__cause__
            else:
                return printout.print(wrote=job.writes) if printout else 0

    def use(self, work: Callable[[Campaign], T]) -> T:
        """Runs `work` on the open campaign, and tells of anything amiss or newly changed."""
        warnings: list[str] = []

        def attended(campaign: Campaign) -> T:
            nonlocal warnings
            warnings, self.gm = campaign.warnings, campaign.is_gm
            self.warn(troubles(campaign, campaign.arrived))
            _tell_news(campaign)
            return work(campaign)

        try:
            return self.copy.use(attended)
        finally:
            self.warn(warnings)

    def warn(self, warnings: Iterable[str]) -> None:
        """Says each once, however often the campaign is opened."""
        if new := [each for each in dict.fromkeys(warnings) if each not in self._told]:
            self._told.update(new)
            tell(Line(each, "warning") for each in new)

    def once(self, read: Callable[[], str]) -> str:
        """Input that cannot be read twice, though a job that asks a question runs twice."""
        if read not in self._inputs:
            self._inputs[read] = read()
        return self._inputs[read]

    def confirm(self, warning: str, preview: Lines = ()) -> None:
        """Returns only if the user has agreed to just this."""
        if not self.yes and (warning, *(shown := tuple(preview))) not in self.agreed:
            if self.questions is None:
                raise Unconfirmed(warning, shown)
            self.questions.append(Unconfirmed(warning, shown))

    def within_rights(self, refusal: Refusal) -> Refusal:
        """Leaves only the hints that this person can follow."""
        hints = tuple(each for each in refusal.hints if self.gm or not is_gms(each))
        if hints != refusal.hints and "GM" not in refusal.reason:
            refusal.reason += " A GM can change that."
        refusal.hints = hints
        return refusal

    def _ask(self, question: Unconfirmed | FaceNeeded) -> None:
        if isinstance(question, Unconfirmed):
            tell(question.preview)
        if not interactive():
            raise Refusal(question.reason)
        if isinstance(question, FaceNeeded):
            self.faces += (_ask_face(question),)
            return
        tell([Line(question.warning, "warning")])
        typer.confirm("Go ahead?", abort=True, err=True)
        self.agreed.add((question.warning, *question.preview))


def _ask_face(needed: FaceNeeded) -> int:
    tell([])
    while True:
        typed = typer.prompt(f"Roll a {die_name(needed.sides, needed.low)}. Its face", err=True)
        try:
            face, *rest = parse_faces(typed)
            if not rest:
                return check_face(face, needed.sides, needed.low)
            tell(["One face at a time, please."])
        except Refusal as refusal:
            tell([refusal.reason])


def _tell_news(campaign: Campaign) -> None:
    """What entries that came by plain git, a shared drive or a zip have changed."""
    if campaign.changes and campaign.arrived[0] > 1:
        from commands.render.entries import change_lines
        from projections.account import news
        from projections.changes import change_views

        if changes := news(campaign.timeline, campaign.arrived, campaign.changes):
            tell([Line("Entries that just came in changed these outcomes:", "warning")])
            tell(change_lines(change_views(campaign.timeline, changes), len(changes)))
