import pytest

from tests.support.group import found


@pytest.fixture
def haven(table):
    """Runs a goal in a turn of its own."""
    return lambda line: table.script("haven turn", f"haven {line}")[1]


def test_worked_examples(table, haven):
    rows = [
        ('feat Kesh "Goat Puncher" --pool fighting --dice 2', 1, "failure", ("fighting", 1)),
        ('feat Kesh "Goat Puncher" --trainer Oda --dice 17', 16, "failure", ("fighting", 2)),
        ('feat Kesh "Ninja Puncher" --pool fighting --dice 4', 3, "failure", ("fighting", 3)),
        ("ability Kesh str --pool fighting --dice 4,13", 4, "failure", ("fighting", 4)),
        ("skill Kesh arcana --pool magic --yes --dice 2", 1, "failure", ("magic", 1)),
        ("skill Kesh arcana --dice 2", 2, "success", None),
        ("save Kesh poison --trainer Oda --dice 15,11", 15, "success", None),
    ]
    for line, score, result, pool in rows:
        entry, held = haven(line), table.sheet("Kesh").pool
        assert next(event.score for event in entry.events if event.type == "tested") == score
        assert (entry.result, held and (held.name, held.points)) == (result, pool)
    sheet = table.sheet("Kesh")
    assert (sheet.saves, sheet["values"]["skill.arcana"]) == ({"poison": 1}, 1)
    assert table.run("log --type pool-switched")[0].events[0].forfeited == 4


def test_an_action_needs_an_open_turn_and_there_is_one_a_turn(table, haven):
    assert "No Haven Turn is open" in table.refusal("haven tool Kesh picks")
    first = haven("tool Kesh picks --dice 20")
    assert f"already acted in Haven Turn 1 ({first.id[:8]})" in table.refusal(
        "haven tool Kesh picks"
    )
    table.script(
        "rules set haven.actions-per-turn 2", "haven tool Kesh picks --dice 20", "haven end"
    )
    assert "No Haven Turn is open" in table.refusal("haven tool Mira picks")
    assert table.run("clock show").time == "day 1 00:00"


def test_a_pool_switch_needs_confirming(table, haven):
    haven("feat Kesh Cleave --pool fighting --dice 20")
    table.run("haven turn")
    said = table.refusal("haven skill Kesh arcana --pool magic --dice 20")
    assert "forfeits 1 point" in said
    assert "--yes" in said


def test_a_new_goal_with_points_at_stake_spells_out_both_choices(table, haven):
    haven("feat Kesh Cleave --dice 20")
    assert table.sheet("Kesh").pool == {"name": "Cleave", "points": 1}
    table.run("haven turn")
    said = table.refusal("haven skill Kesh arcana")
    assert "haven skill Kesh arcana --pool Cleave" in said
    assert "haven skill Kesh arcana --pool arcana" in said


@pytest.mark.parametrize(
    ("setup", "bonus"),
    [
        (["trainer set Oda int=16"], 16),
        (["trainer set Oda teaches=str str=8"], 8),
        (["rules set haven.trainer-bonus modifier"], 2),
        (["rules set haven.trainer-bonus modifier", "trainer set Oda wis=9"], -1),
    ],
)
def test_what_a_trainer_adds(table, haven, setup, bonus):
    table.script(*setup)
    entry = haven("tool Kesh picks --trainer Oda --dice 20")
    assert next(event.score for event in entry.events if event.type == "tested") == 1 + bonus


def test_a_trainer_with_no_stat_cannot_teach(table):
    table.run("haven turn")
    assert "no wis or int score" in table.refusal("haven tool Kesh picks --trainer Borin")


def test_an_ability_rises_on_a_roll_over_it_and_stops_at_twenty(table, haven):
    table.run("character set Kesh str=19")
    assert haven("ability Kesh Strength --dice 1,20").result == "success"
    assert table.sheet("Kesh").abilities.str == 20
    table.run("haven turn")
    assert "stops at 20" in table.refusal("haven ability Kesh str")


def test_both_d20s_are_always_rolled_and_a_miss_keeps_the_points(table, haven):
    assert len(haven("save Kesh poison --dice 20 --roll-rest").dice) == 2
    assert haven("save Kesh poison --dice 1,12").result == "failure"
    assert table.sheet("Kesh").pool.points == 2


def test_a_feat_has_as_many_pieces_as_the_gm_listed(table, haven):
    table.run('define feat Cleave "Two foes" "Three foes"')
    assert "Two foes" in haven("feat Kesh cleave --dice 1").working[-1]
    haven("feat Kesh CLEAVE --dice 1")
    table.run("haven turn")
    assert "all 2 pieces" in table.refusal("haven feat Kesh Cleave")


def test_a_proficiency_is_not_gained_twice(table, haven):
    haven("tool Kesh 'Thieves tools' --dice 1")
    table.run("haven turn")
    assert "already has the tool" in table.refusal("haven tool Kesh thieves-tools")


def test_a_random_ability_rolls_the_table_once_for_each_hit_die(table, haven, tmp_path):
    (tmp_path / "rows.txt").write_text("1-5 Parry\n6: Riposte\n")
    table.script("define class Fighter str", "haven table add Fighter rows.txt --open")
    table.run("character set Kesh pool=fighting pool.points=3")
    assert haven("random Kesh fighter --dice 14").result == "failure"
    assert haven("random Kesh fighter --dice 13,6").result == "success"
    sheet = table.sheet("Kesh")
    assert (sheet["values"]["ability.1"], sheet.pool.points) == ("Riposte", 3)
    table.run("haven turn")
    assert "one for each hit die" in table.refusal("haven random Kesh fighter")


def test_without_a_table_the_gm_names_the_ability(table, haven):
    table.run("haven turn")
    assert "rollbook define class Bard ABILITY" in table.refusal("haven random Kesh Bard")
    assert "for the GM to name" in haven("random Kesh Bard --ability con --dice 11").working[-1]


def test_masteries_come_at_ten_thirty_and_a_hundred_kills(table, haven):
    table.script("define weapon Axe str", "haven kills Kesh axe 9", "haven turn")
    for more, needed in [(1, 10), (20, 30), (70, 100)]:
        assert f"needs {needed}" in table.refusal("haven mastery Kesh axe")
        table.run(f"haven kills Kesh axe {more}")
        assert haven("mastery Kesh axe --dice 13 --gain Hew").result == "success"
        table.run("haven turn")
    assert "all 3 masteries" in table.refusal("haven mastery Kesh axe")


def test_a_spell_is_written_first_and_a_project_is_refused(table, haven, tmp_path):
    (tmp_path / "spell.txt").write_text("A faint light.\nIt lasts an hour.\n")
    table.script("character set Kesh casting=con", "define project Wish")
    failed = haven("spell Kesh Glimmer --file spell.txt --dice 12")
    assert (failed.result, failed.command.text) == ("failure", "A faint light.\nIt lasts an hour.")
    haven("spell Kesh Glimmer --text 'A faint light.' --dice 11")
    assert "Spell Glimmer A faint light." in table.says("show Kesh")
    table.run("haven turn")
    assert "is a Project" in table.refusal("haven spell Kesh wish --text Anything")
    assert table.call("haven spell Kesh Blink").code == 2


def test_a_system_that_is_off_is_refused(tmp_path):

    gm = found(tmp_path, "other", "--system", "newera")
    assert "does not use the haven rules" in gm.refusal("haven turn")
