"""A command does what it was meant to, or asks. A hint is something that this person can do."""

import pytest

from ledger.game.dice.faces import Dice
from ledger.game.dice.rolling import roll
from tests.support.group import found
from tests.support.seat import unwrapped


@pytest.mark.parametrize("last", ["ruling amend {rolled} --dice 17", "member add Sam"])
def test_a_bare_undo_never_skips_a_command(table, last):
    rolled = table.run("roll d20 --dice 7")
    table.run("character set Mira money+=500")
    table.run(last.format(rolled=rolled.id))
    assert "cannot be undone" in table.refusal("undo")


def test_a_bare_undo_skips_what_rollbook_wrote_by_itself(group):
    group.gm.run("character set Mira money=1")
    group.ana.run("roll d20 --sealed")
    group.sync()
    group.gm.run("undo")
    assert group.gm.sheet("Mira").money == 200


def test_a_bare_undo_after_an_undo_of_something_older_asks(table):
    older = table.run("note older")
    table.run("note newer")
    table.run(["undo", older.id])
    assert "which redo reverses" in table.refusal("undo")
    table.run("redo")
    assert table.run("undo").command.entries == [older.id]


def test_a_bare_undo_takes_a_whole_run_though_another_copys_entries_lie_among_its_own(group):
    second = group.recovered(group.ana, "second")
    runs = [seat.script(*["note x"] * 3) for seat in (group.ana, second)]
    group.sync(second)
    assert group.ana.run("undo").command.entries in [[each.id for each in run] for run in runs]


def test_a_bare_undo_does_not_pass_over_what_the_gm_undid(group):
    group.ana.run("note older")
    newer = group.ana.run("note newer")
    group.sync()
    group.gm.run(["undo", newer.id])
    group.sync()
    assert "already been undone" in group.ana.refusal("undo")


@pytest.mark.parametrize("text", ["d20 d4", "d20d4", "d20+5 d4", "2d6r!=5"])
def test_a_roll_that_would_be_misread_is_refused_as_typed_but_keeps_its_meaning(gm, text):
    assert text in gm.refusal(f"roll {text}")
    assert text in gm.refusal(f"odds roll {text}")
    assert roll(text, Dice("stored")).thrown


@pytest.mark.parametrize("text", ["2 d6", "d20 + 5", "4d6 dl1", "4d6d1", "d6!=5", "d20 + d4"])
def test_spaces_that_leave_no_doubt_are_fine(gm, text):
    assert gm.run(f"roll {text}").dice


def test_a_plus_after_the_equals_sign_is_not_guessed_at(table):
    assert "money+=5 to add" in table.refusal("character set Mira money=+5")
    table.run("character set Mira athletics.bonus=+2")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("haven feat Kesh Sentinal", "Sentinel"),
        ("haven kills Kesh longbwo 3", "longbow"),
        ("haven tool Kesh picks --pool figthing", "fighting"),
        ("character set Kesh feat.Sentinal=1", "Sentinel"),
    ],
)
def test_a_new_name_that_is_very_like_an_old_one_asks(table, line, meant):
    table.script("define feat Sentinel Halt", "define weapon longbow dex", "haven turn")
    table.run("character set Kesh pool=fighting")
    assert f'Did you mean "{meant}"' in table.refusal(line)
    table.run(f"{line} --yes")


def test_undoing_an_import_says_that_its_members_stay(gm, tmp_path):
    (tmp_path / "party.csv").write_text("name,player\nMira,Ana\n")
    assert "New members stay" in gm.says("character import party.csv")
    assert "stay: New member: Ana" in unwrapped(gm.call("undo").err)
    assert gm.run("character list") == []


def test_a_member_who_has_left_cannot_be_given_a_character(gm, tmp_path):
    gm.script("member add Sam", "member remove Sam")
    (tmp_path / "party.csv").write_text("name,player\nZed,Sam\n")
    for line in ("character add Zed player=Sam", "character import party.csv"):
        assert "Sam has left" in gm.refusal(line)


def test_many_names_in_another_script_can_be_imported(gm, tmp_path):
    names = (chr(0x4E00 + number) + "子" for number in range(800))
    (tmp_path / "party.csv").write_text("\n".join(["name", *names]), encoding="utf-8")
    assert len(gm.run("character import party.csv")) == 800


def test_an_undone_trainer_can_be_amended(gm):
    added = gm.run("trainer add Venn athletics=4 --price 5")
    gm.run("undo")
    gm.run(["ruling", "amend", added.id, "price=7"])
    assert gm.run("trainer list")[0]["values"].price == 7


def test_a_price_that_would_never_be_charged_is_refused(tmp_path):
    gm = found(tmp_path, "gail", "--system", "haven")
    assert "only in New Era" in gm.refusal("trainer add Venn wis=14 --price 25")


def test_a_player_is_never_told_to_give_a_gms_command(group):
    group.gm.run("character set Mira money=0")
    group.sync()
    lines = ["train Mira athletics --trainer Borin", "practice Mira sailing", "wait Mira 9w"]
    for line in (*lines, "haven mastery Mira Axe", "haven spell Mira Zap --text Zap"):
        said = group.ana.refusal(line)
        assert [
            w for w in ("character set", "define", "clock set") if f"rollbook {w}" in said
        ] == []
        assert "GM" in said
    assert "rollbook character set" in group.gm.refusal(lines[0])
    group.ana.run(["dispute", group.ana.log()[1].id, "Wrong"])
    assert "ruling" not in group.ana.says("review")


def test_a_second_gm_is_told_whose_sealed_dice_they_are(group):
    second = group.asking("Hal")
    group.gm.run("sync")
    group.gm.run("member admit Hal --gm")
    group.sync(second)
    group.ana.run("practice Mira logic --sealed")
    assert "sealed declaration" in group.ana.refusal("undo")
    for seat in (group.ana, second):
        seat.run("sync")
    said = second.refusal("wait Mira 1h")
    assert ("only the device of Gail" in said, "rollbook sync" in said) == (True, False)
