"""Sync: fetch, merge, take in, restore, answer and settle, and push."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ledger import outside
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.names import slug
from ledger.history.verdict import Change
from ledger.opening import WorkingCopy
from ledger.repair import restore
from ledger.settling import settle
from ledger.storage.git import GitFailed, Repository, clear_stale_locks, without_password
from ledger.storage.lock import locked
from ledger.storage.merging import merge, refuse_other_campaign, refuse_other_commits
from ledger.storage.remote import SYNCED, Remote, denied, local_url, start_repository
from ledger.storage.store import SHARED

ATTEMPTS = 12


@dataclass
class Exchange:
    """What one sync, or one import, brought and did."""

    arrived: list[int] = field(default_factory=list)  # arrival numbers in the store
    changes: list[Change] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    restored: int = 0
    warnings: list[str] = field(default_factory=list)
    url: str = ""
    pushed: bool = False
    rewritten: bool = False
    failure: Refusal | None = None  # what stopped it, after the rest had been done

    def note(self, campaign: Campaign) -> None:
        self.arrived += campaign.arrived
        self.changes += campaign.changes
        self.warnings += campaign.warnings


def sync(copy: WorkingCopy, url: str | None = None) -> Exchange:
    exchange, heartbeat = Exchange(), copy.directory / "syncing"
    with locked(copy.directory / "sync.lock"):
        try:
            _sync(copy, url and local_url(url), heartbeat, exchange)
        except Refusal as refusal:
            exchange.failure = refusal
        heartbeat.unlink(missing_ok=True)
    return exchange


def has_remote(copy: WorkingCopy) -> bool:
    try:
        repository = Repository.around(copy.folder.path)
        return bool(repository and Remote.of(repository).url)
    except Refusal:
        return False


def _sync(copy: WorkingCopy, url: str | None, heartbeat: Path, exchange: Exchange) -> None:
    repository = Repository.around(copy.folder.path, heartbeat)
    if heartbeat.exists():
        git_directory = repository.git_directory if repository else copy.folder.path / ".git"
        clear_stale_locks(git_directory, heartbeat.stat().st_mtime)
    if repository is None and url:
        heartbeat.touch()
        start_repository(copy.folder.path, url)
        repository = Repository.around(copy.folder.path, heartbeat)
    remote = Remote.of(repository) if repository else None
    if remote is None or not (url or remote.url):
        copy.use(lambda campaign: _settle_alone(campaign, exchange))
        return

    theirs, marks = _first_fetch(copy, remote, url)
    exchange.url = without_password(remote.url or "")
    for attempt in range(1, ATTEMPTS + 1):
        count = copy.use(partial(_exchange, remote, theirs, marks, exchange), rootless=True)
        ours = remote.git("rev-parse", "HEAD")
        try:
            if ours != theirs:
                remote.push()
                exchange.pushed = True
            break
        except GitFailed as failure:
            time.sleep(outside.random_bytes(1)[0] / 255 * 0.05 * attempt)
            marks, was = [theirs] if theirs else [], theirs
            theirs = remote.fetch()
            # An unmoved remote may have been busy with someone else's push, but not three times.
            if attempt == ATTEMPTS or (theirs == was and attempt >= 3):
                raise denied(exchange.url, failure) from None
    remote.mark_synced(ours)
    copy.use(lambda campaign: campaign.store.follow(SHARED, count), rootless=True)


def _first_fetch(
    copy: WorkingCopy, remote: Remote, url: str | None
) -> tuple[str | None, list[str]]:
    """The remote's commit, and the commits of ours that it is known to have had."""
    repository = remote.repository
    ours = repository.commit_id("HEAD")
    known = {repository.commit_id(name) for name in (SYNCED, remote.tracking)}
    marks = [mark for mark in known if mark and ours and repository.contains(ours, mark)]
    with ExitStack() as stack:
        if url:
            stack.enter_context(remote.moved_to(url))
        theirs = remote.fetch()
        if theirs:
            refuse_other_campaign(repository, theirs, copy.folder.campaign)
        refuse_other_commits(repository, [theirs, *marks] if theirs else [])
    return theirs, marks


def _exchange(
    remote: Remote, theirs: str | None, marks: list[str], exchange: Exchange, campaign: Campaign
) -> int:
    """All that needs the campaign's lock. Returns how many entries the commit to push holds."""
    role = campaign.role
    author = slug(campaign.game.name_of(role.member)) if role else "guest"
    try:
        exchange.restored += restore(campaign).restored
        remote.repository.commit(f"Record entries from {author}", author)
        if theirs:
            exchange.rewritten |= merge(remote, theirs, marks, author)
            remote.mark_synced(theirs)
            campaign.refresh()
        before = campaign.store.count, exchange.restored
        mended = restore(campaign)
        exchange.restored += mended.restored
        exchange.answered += settle(campaign)
        campaign.commit()
        if mended.cleaned or (campaign.store.count, exchange.restored) != before:
            remote.repository.commit(f"Settle and restore entries as {author}", author)
        return campaign.store.count
    finally:
        exchange.note(campaign)


def _settle_alone(campaign: Campaign, exchange: Exchange) -> None:
    """With no remote, the folder may still be shared some other way, such as on a drive."""
    exchange.restored += restore(campaign).restored
    exchange.answered += settle(campaign)
    useful = campaign.proposed or campaign.arrived or exchange.restored
    campaign.commit()
    exchange.note(campaign)
    if not useful:
        raise Refusal(
            "This campaign has no remote yet. Make an empty private repository at a git host, "
            "such as GitHub, and give its address once.",
            hint("sync", "--remote", "URL"),
        )
