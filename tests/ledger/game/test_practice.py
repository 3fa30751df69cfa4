import pytest


@pytest.mark.parametrize(
    ("line", "total", "result", "skill", "points"),
    [
        ("Mira athletics --dice 10,3", 15, "success", "athletics", 3),
        ("Mira athletics/climbing --dice 9", 14, "failure", "athletics/climbing", 0),
        ("Mira athletics --dice 20,4,2", 25, "critical-success", "athletics", 6),
        ("Mira athletics/climbing --dice 10,2", 15, "success", "athletics/climbing", 2),
    ],
)
def test_worked_examples(table, line, total, result, skill, points):
    entry = table.run(f"practice {line}")
    assert (entry.total, entry.difficulty, entry.result) == (total, 15, result)
    assert table.sheet("Mira").skills[skill].points == points


def test_a_critical_failure_confuses_for_a_day_from_the_end_of_the_hour(table):
    entry = table.run("practice Tobin athletics --dice 4")
    assert (entry.total, entry.result) == (5, "critical-failure")
    said = table.refusal("practice Tobin stealth")
    assert f"confused until day 2 01:00 (critical failure, {entry.id[:8]})" in said
    assert "Try: rollbook wait Tobin 1d" in said

    table.run("wait Tobin 23h59m")
    assert "confused" in table.refusal("practice Tobin stealth")
    table.run("wait Tobin 1m")
    assert table.run("practice Tobin stealth --dice 10").result == "failure"


def test_confusion_does_not_stop_training(table):
    table.run("practice Tobin athletics --dice 4")
    assert table.run("train Tobin athletics --trainer Borin --dice 13").result == "success"


@pytest.mark.parametrize(
    ("who", "dice", "result"),
    [
        ("Mira", "19,1", "success"),
        ("Mira", "20,1,1", "critical-success"),
        ("Tobin", "5", "failure"),
        ("Tobin", "4", "critical-failure"),
    ],
)
def test_a_margin_of_nine_is_plain_and_ten_is_critical(table, who, dice, result):
    assert table.run(f"practice {who} athletics --dice {dice}").result == result


def test_naturals_matter_only_when_switched_on(table):
    assert table.run("check Mira athletics --dc 5 --dice 1").result == "success"
    table.run("rules set newera.naturals critical")
    assert table.run("check Mira athletics --dc 5 --dice 1").result == "critical-failure"
    assert table.run("check Mira athletics --dc 40 --dice 20").result == "critical-success"


@pytest.mark.parametrize("mode", ["exploration", "resting"])
def test_the_daily_limit_holds_until_its_last_minute(table, mode):
    table.run(f"clock advance 0m --mode {mode} --span 1w")
    table.script(*(f"practice Mira {s} --dice 10 --roll-rest" for s in ["logic", "stealth"] * 2))
    assert "4 practice attempts in 24 hours" in table.refusal("practice Mira insight")

    table.run("wait Mira 19h59m")
    assert "Try: rollbook wait Mira 1m" in table.refusal("practice Mira insight")
    table.run("wait Mira 1m")
    assert table.run("practice Mira insight --dice 10").game_time == "day 2 00:00"


def test_downtime_is_neither_limited_nor_counted_by_the_day(table):
    table.script(*["practice Mira logic --dice 10"] * 6, "clock advance 6h --mode resting")
    assert len(table.script(*["practice Mira stealth --dice 10"] * 4)) == 4


def test_specialties_share_the_weekly_limit_until_its_last_minute(table):
    pair = ["practice Mira athletics --dice 9", "practice Mira athletics/climbing --dice 9"]
    table.script(*pair * 5)
    assert "10 practice attempts at athletics in 7 days" in table.refusal(pair[1])
    table.run("practice Mira stealth --dice 9")

    table.run("wait Mira 6d12h59m")
    assert "day 8 00:00" in table.refusal(pair[0])
    table.run("wait Mira 1m")
    assert table.run(pair[0]).game_time == "day 8 00:00"


def test_points_buy_levels_and_the_rest_carries_over(table):
    table.run("character set Tobin athletics.points=9")
    entry = table.run("practice Tobin athletics --dice 14,4")
    assert "skill-increased" in [event.type for event in entry.events]
    assert table.sheet("Tobin").skills.athletics.items() >= {"level": 1, "points": 3}.items()


def test_awarded_points_buy_levels_and_set_points_do_not(table):
    table.script("character set Tobin logic.points+=27", "character set Tobin stealth.points=27")
    skills = table.sheet("Tobin").skills
    assert (skills.logic.level, skills.logic.points) == (2, 2)
    assert (skills.stealth.level, skills.stealth.points) == (0, 27)


@pytest.mark.parametrize(("skill", "top"), [("athletics", 10), ("athletics/climbing", 3)])
def test_the_top_level_cannot_be_practised(table, skill, top):
    table.run(f"character set Mira {skill}={top}")
    assert "the top level" in table.refusal(f"practice Mira {skill}")


def test_the_past_keeps_its_old_level_costs(table):
    table.run("character set Tobin logic.points+=12")
    table.run("rules set newera.level-costs 1,3,100,100,100,100,100,100,100,100")
    table.run("character set Tobin logic.points+=2")
    lines = table.run("why Tobin logic.points").lines
    assert [line.change for line in lines] == [12, -10, 2, -3]
    assert table.sheet("Tobin").skills.logic.items() >= {"level": 2, "points": 1}.items()


def test_times_waits_out_limits_and_stops_at_the_end_of_the_span(table):
    table.script("clock advance 0m --span 8d", "character set Mira athletics.bonus=5")
    entries = table.run("practice Mira athletics --times 25")
    assert len(entries) == 20
    assert [entry.game_time for entry in entries[9:11]] == ["day 1 09:00", "day 8 00:00"]


def test_times_takes_faces_in_order(table):
    entries = table.run("practice Mira athletics --times 3 --dice 10,3,9,20,1,2")
    assert [[die.face for die in entry.dice] for entry in entries] == [[10, 3], [9], [20, 1, 2]]
    assert "left over" in table.refusal("practice Mira athletics --times 1 --dice 9,9")


@pytest.mark.parametrize(
    ("score", "modifier"),
    [
        *[(1, -4), (4, -4), (5, -3), (6, -3), (7, -2), (8, -2), (9, -1), (10, 0), (11, 0), (12, 1)],
        *[(13, 2), (14, 2), (15, 3), (16, 3), (17, 4), (18, 4), (19, 5), (20, 5), (21, 6), (23, 6)],
        *[(24, 7), (26, 7), (27, 8), (29, 8), (30, 9)],
    ],
)
def test_ability_modifiers(gm, score, modifier):
    _, check = gm.script(f"character add A dex={score}", "check A stealth --dc 10 --dice 10")
    assert check.total == 10 + modifier


@pytest.mark.parametrize(
    ("skill", "modifier"),
    [("endurance", 6), ("elemental", 6), ("knowledge:history", 5), ("sailing", 3)],
)
def test_what_each_kind_of_skill_adds(gm, skill, modifier):
    gm.run("define skill sailing str")
    gm.run(
        "character add A str=14 con=15 int=17 endurance=1 elemental=9 caster-level=4 "
        "knowledge:history=1 sailing.bonus=1"
    )
    assert gm.run(f"check A {skill} --dc 10 --dice 10").total == 10 + modifier


def test_a_check_takes_no_time_and_records_its_bonus(table):
    entry = table.run("check Mira athletics --dc 15 --bonus -2 --dice 12")
    assert (entry.total, entry.result, entry.command.bonus) == (15, "success", -2)
    assert table.sheet("Mira").time == "day 1 00:00"


def test_a_slip_in_a_specialty_is_not_taken_for_a_new_one(table):
    said = table.refusal("practice Mira athletics/climing")
    assert 'Did you mean "athletics/climbing"' in said
    assert table.run("practice Mira athletics/swimming --dice 9").result == "failure"
