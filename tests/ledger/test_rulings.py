import pytest

from tests.support.group import WORKED_EXAMPLES, found

LATER = ["practice Mira athletics --dice 9,2", "wait Mira 2d", "practice Mira logic --dice 15,1"]


@pytest.mark.parametrize(
    ("line", "wrong", "right"),
    [
        ("train Mira athletics --trainer Borin --dice", "7", "17"),
        ("train Mira athletics --trainer Borin --helper Tobin --dice", "1,1", "12,9"),
        ("practice Mira athletics --dice", "20,4,4", "3"),
        ("roll 2d6 --dice", "1,1", "6,6"),
    ],
)
def test_amending_a_die_equals_having_typed_it_right(tmp_path, line, wrong, right):
    mistaken, careful = found(tmp_path, "mistaken"), found(tmp_path, "careful")
    careful.script(*WORKED_EXAMPLES, f"{line} {right}", *LATER)
    entries = mistaken.script(*WORKED_EXAMPLES, f"{line} {wrong}", *LATER)
    mistaken.run(f"ruling amend {entries[len(WORKED_EXAMPLES)].id} --dice {right} --yes")
    assert mistaken.digest == careful.digest
    assert mistaken.run("review") == []


def test_a_sheet_value_can_be_amended(table):
    added = table.run("log Mira")[0]
    later = table.run("practice Mira athletics --dice 9,2")
    assert "now rolled 9, success" in table.says(f"ruling amend {added.id} str=16 --yes")
    assert table.entry(later.id).result == "success"
    assert table.sheet("Mira").money == 200


def test_an_amendment_is_checked(table):
    entry, note = table.script("practice Mira logic --dice 9", "note hello")
    assert "cannot show 27" in table.refusal(f"ruling amend {entry.id} --dice 27")
    assert "rolled no dice" in table.refusal(f"ruling amend {note.id} --dice 7")
    assert "no sheet values" in table.refusal(f"ruling amend {entry.id} str=3")
    assert table.call(f"ruling amend {entry.id}").code == 2


def test_a_dispute_stays_in_review_until_a_ruling_closes_it(group):
    entry = group.ana.run("practice Mira logic --dice 9")
    group.ana.run(f"dispute {entry.id} It was a 19")
    before = group.sync()
    (listed,) = group.gm.run("review")
    assert (listed.id, "Disputed by Ana" in listed.reason) == (entry.id, True)
    assert "Only a GM" in group.ana.refusal(f"ruling dismiss {entry.id}")
    group.gm.run(f"ruling dismiss {entry.id}")
    assert (group.sync(), group.ana.run("review")) == (before, [])
    assert "no open dispute" in group.gm.refusal(f"ruling dismiss {entry.id}")


@pytest.fixture
def overtaken(group):
    group.entry = group.ana.run("train Mira athletics --trainer Borin --dice 12")
    group.gm.run("character set Mira money=10")
    group.cause = group.gm.run("log -n 1")[0]
    group.sync()
    return group


def test_keep_lets_an_entry_stand_within_the_sheets_bounds(overtaken):
    overtaken.gm.run(f"ruling keep {overtaken.entry.id}")
    sheet = overtaken.gm.sheet("Mira")
    assert (sheet.skills.athletics.level, sheet.money, overtaken.gm.run("review")) == (4, 0, [])


def test_of_two_rulings_the_later_decides(overtaken):
    overtaken.gm.script(f"ruling keep {overtaken.entry.id}", f"ruling accept {overtaken.entry.id}")
    assert overtaken.gm.entry(overtaken.entry.id).status == "refused"
    assert overtaken.gm.run("review") == []


def test_why_shows_both_outcomes_and_the_cause(overtaken):
    why = overtaken.sam.run(["why", overtaken.entry.id])
    assert (why.recorded.result, why.entry.status) == ("success", "refused")
    assert [each.id for each in why.causes] == [overtaken.cause.id]
    assert f"Because of {overtaken.cause.id[:8]}" in overtaken.sam.says(["why", overtaken.entry.id])
