"""The use cases serve any front end, and any number of members at once."""

import ast
import subprocess
import sys
from collections import Counter

import msgspec
import pytest

from commands import (
    audit,
    campaigns,
    characters,
    clock,
    log,
    notes,
    play,
    rolls,
    rulings,
    sheets,
    tables,
    why,
)
from commands.cli.menu import COMMANDS
from commands.cli.parsing import command_for
from commands.cli.reply import as_plain
from commands.messages import Question
from ledger.errors import Refusal
from ledger.game.sheets.commands import SetSheet
from ledger.game.sheets.events import SheetAdjusted
from ledger.writing.rolls import DiceChoice
from tests.support.one_process import play_at_once, seat_everyone
from tests.support.seat import ROOT


@pytest.fixture
def everyone(tmp_path):
    return seat_everyone(tmp_path)


def entries(actor):
    return campaigns.status(actor).entries


def test_three_members_play_from_several_threads_each_in_their_own_name(everyone):
    gail, before = everyone[0], entries(everyone[0])
    written = play_at_once(*everyone)
    found = list(log.read(gail, everything=True).entries)[before:]
    assert {each.id for each in found} == {each.id for each in written}
    assert Counter(each.author for each in found) == {"Ana": 24, "Sam": 12, "Gail": 12}
    folders = sorted(path.name[:-9] for path in (gail.folder.path / "journal").iterdir())
    assert (folders, audit.verify(gail).findings) == (["ana", "gail", "sam"], [])
    assert [campaigns.status(each).you for each in everyone] == ["Gail", "Ana", "Sam"]


def test_that_needs_no_command_line(tmp_path):
    program = [sys.executable, "-m", "tests.support.one_process", tmp_path]
    count, ok, *modules = subprocess.check_output(program, cwd=ROOT, text=True).split()
    assert (int(count) > 48, ok, "commands.play" in modules) == (True, "True", True)
    assert [each for each in modules if each.startswith(("typer", "commands.cli"))] == []


def test_a_player_is_refused_a_gms_commands_and_is_offered_none(everyone):
    _, ana, _ = everyone
    with pytest.raises(Refusal, match="Only a GM"):
        characters.change(ana, "Mira", ["money=999"])
    with pytest.raises(Refusal, match="their own characters"):
        clock.wait(ana, "Kesh", "1h")
    for actor, offered in zip(everyone[:2], (["wait", "clock set"], ["wait"]), strict=True):
        with pytest.raises(Refusal) as refusal:
            clock.wait(actor, "Mira", "99w")
        assert [step.action for step in refusal.value.steps] == offered


def test_a_player_is_refused_a_gms_secrets_on_the_very_same_copy(everyone, tmp_path):
    gail, ana, _ = everyone
    (rows := tmp_path / "rows.txt").write_text("Parry\nRiposte\n")
    tables.add(gail, "haven", "Fighter", rows)
    play.act(gail, "haven turn", {})
    inputs = {"who": "Mira", "name": "Fighter", "ability": "str"}
    row = play.act(gail, "haven random", inputs, DiceChoice((1, 2)))
    secret = rolls.roll(
        gail.but(note="An assassin"), "d1000000", dice=DiceChoice((987654,)), secret=True
    )

    def all_seen_by(actor):
        views = [
            sheets.everyone(actor),
            characters.everyone(actor),
            log.read(actor, everything=True).entries,
        ]
        views += [why.of_entry(actor, each.id) for each in (row, secret)]
        views += [tables.show(actor, "haven", "Fighter"), rolls.peek(actor, row.id)]
        return msgspec.json.encode(views, enc_hook=as_plain).decode()

    assert (rolls.peek(gail, secret.id).total, all_seen_by(gail).count("Riposte")) == (987654, 6)
    for actor in (ana, ana.but(key=None)):
        assert [
            w for w in ("Riposte", "Parry", "987654", "assassin") if w in all_seen_by(actor)
        ] == []
        for use_case, entry in [(rolls.peek, secret), (rolls.reveal, secret), (rolls.reveal, row)]:
            with pytest.raises(Refusal):
                use_case(actor, entry.id)
    assert campaigns.key(ana) != campaigns.key(gail)


def test_a_caught_refusal_commits_nothing(everyone):
    gail, before = everyone[0], entries(everyone[0])
    characters.change(gail, "Mira", ["pool=fighting", "pool.points=3"])
    play.act(gail, "haven turn", {})

    def carry_on(request):
        lie = request.author.draft(
            SetSheet(who=request.game.character_named("Mira").id, add={"money": 1})
        )
        attempts = [
            lambda: request.author.propose(lie, [SheetAdjusted(lie.command.who, "money", 999)]),
            lambda: play.act(
                request, "haven tool", {"who": "Mira", "name": "rope", "pool": "craft"}
            ),
            lambda: play.repeat(
                request, "practice", {"who": "Mira", "skill": "logic"}, 2, DiceChoice((9, 9, 9))
            ),
        ]
        for attempt in attempts:
            with pytest.raises(Refusal):
                attempt()
        return notes.note(request, "Only this"), sheets.one(request, "Mira")

    note, sheet = gail.perform(carry_on)
    assert (entries(gail), log.read(gail, last=1).entries[0].id) == (before + 3, note.id)
    assert (sheet.money, sheet.time, sheet.values["pool"]) == (100, "day 1 00:00", "fighting")
    assert (audit.verify(gail).findings, audit.replay(gail).same) == ([], True)


def test_a_question_is_data_and_agreeing_covers_just_that(everyone):
    gail = everyone[0]
    gift = characters.change(gail, "Mira", ["logic=5"])
    check = play.act(gail, "check", {"who": "Mira", "skill": "logic", "dc": 10}, DiceChoice((7,)))
    with pytest.raises(Question) as asked:
        rulings.undo(gail, gift.id)
    assert [change.id for change in asked.value.changes] == [check.id]
    agreed = gail.agreeing(asked.value)
    play.act(gail, "check", {"who": "Mira", "skill": "logic", "dc": 10}, DiceChoice((8,)))
    with pytest.raises(Question) as asked:
        rulings.undo(agreed, gift.id)
    assert rulings.undo(gail.agreeing(asked.value), gift.id).later == 2


def test_every_step_that_the_source_names_is_one_that_the_command_line_has():
    steps = [
        node
        for package in ("ledger", "projections", "commands")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Step", "Step.for_gm")
    ]
    named = [step for step in steps if isinstance(step.args[0], ast.Constant)]
    assert len(named) > 80
    for step in named:
        action, inputs = step.args[0].value, {each.arg for each in step.keywords}
        assert action in COMMANDS
        assert inputs <= {each.name for each in command_for(action).params}, ast.unparse(step)


def test_two_members_can_act_in_one_commit_each_with_their_own_rights(everyone):
    gail, ana, _ = everyone

    def both(request):
        hers = request.but(key=ana.key)
        with pytest.raises(Refusal, match="Only a GM"):
            notes.mark(hers, "mine")
        return [notes.note(each, "Here").author for each in (hers, request, hers)]

    assert gail.perform(both) == ["Ana", "Gail", "Ana"]
    assert audit.verify(gail).findings == []
