"""Files to send to people: a bundle, the sheets, and the report."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from commands.framework.options import argument, flag
from commands.framework.outputs import claim
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import to_type
from commands.framework.ways import Managing
from ledger import bundle
from ledger.campaign import Campaign
from ledger.errors import hint
from ledger.game.words import count
from ledger.secrecy import reveal_rows
from ledger.settling import settle
from ledger.storage.files import replace_file
from ledger.storage.yaml_writer import flow
from ledger.verify import verify
from projections.sheet import SheetView, sheets_of

SHEETS_HEADER = b"# Rollbook character sheets. Editing this file changes nothing in the ledger.\n"


@Managing.command
def export(
    session: Session,
    file: Annotated[Path, argument("FILE", "The YAML file to write.")],
    sheets: Annotated[bool, flag("--sheets", "Write readable character sheets instead.")] = False,
) -> Reply:
    """Write the whole campaign as one file, to send in chat.

    rollbook export tuesday.yaml
    """
    claim(session, file, SHEETS_HEADER if sheets else bundle.HEADER)

    def write_sheets(campaign: Campaign) -> Reply:
        reveal_rows(campaign)
        campaign.commit()
        views = sheets_of(campaign.game, retired=True)
        replace_file(file, [SHEETS_HEADER, *(line.encode() for line in _sheets_text(views))])
        said = f"Wrote {count(len(views), 'sheet')} to {file}."
        return Reply({"file": str(file), "sheets": len(views)}, [said])

    def write_bundle(campaign: Campaign) -> Reply:
        answered = settle(campaign)
        campaign.commit()
        replace_file(file, bundle.bundle_text(campaign))
        entries = campaign.store.count
        said = f"Wrote {count(entries, 'entry')} to {file}. Whoever gets it runs:"
        if answered:
            said = f"Rolled {count(len(answered), 'sealed action')}. {said}"
        data = {"file": str(file), "entries": entries}
        return Reply(data, [said, to_type(hint("import", file.name))])

    return session.use(write_sheets if sheets else write_bundle)


@Managing.command
def report(
    session: Session, file: Annotated[Path, argument("FILE.html", "The page to write.")]
) -> Reply:
    """Write one web page of the campaign, to send to anyone.

    rollbook report tuesday.html
    """
    from commands.render import page
    from projections.report import report

    if not file.suffix and not file.is_dir():
        file = file.with_suffix(".html")  # without which it would not open in a browser
    claim(session, file, page.HEADER.encode())
    session.use(reveal_rows)
    audit = verify(session.copy)
    session.use(lambda campaign: replace_file(file, page.render(report(campaign, audit))))
    return Reply(
        {"file": str(file), "entries": audit.entries, "ok": audit.ok},
        [f"Wrote {file}. It opens in any browser, works offline, and holds no secrets."],
    )


def _sheets_text(sheets: Iterable[SheetView]) -> Iterator[str]:
    """In the form that `character import` reads."""
    for sheet in sheets:
        yield f"- name: {flow(sheet.name)}\n"
        leading = {"player": sheet.player, "retired": sheet.retired or None, **sheet.abilities}
        for key, value in (leading | sheet.values).items():
            if value is not None:
                yield f"  {flow(key)}: {flow(value)}\n"
