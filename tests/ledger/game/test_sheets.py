import pytest


def test_names_ignore_case_spaces_hyphens_and_underscores(gm):
    gm.run('character add "Mira Vance" "Sleight of Hand=2" Dexterity=14')
    assert gm.run("check mira_vance SLEIGHT_OF_hand --dc 1 --dice 10").total == 14
    assert "already a character" in gm.refusal("character add MIRA-VANCE")


def test_a_near_miss_gets_a_suggestion_and_never_a_guess(table):
    assert 'Did you mean "Mira"?' in table.refusal("practice Mria athletics")
    assert 'Did you mean "athletics"?' in table.refusal("character set Mira atheltics=2")
    assert 'Did you mean "practice"?' in table.call("practise Mira athletics").err


def test_a_running_campaign_can_be_entered_as_it_stands(gm):
    gm.run(
        "character add Kesh pool=fighting pool.points=4 save.poison=2 feat.Cleave=1 kills.axe=12 "
        "athletics.lockout=3d 'confused=day 2 09:00' hd=3 casting=int money=5"
    )
    sheet = gm.sheet("Kesh")
    assert (sheet.pool, sheet.saves) == ({"name": "fighting", "points": 4}, {"poison": 2})
    assert [each.until for each in sheet.lockouts] == ["day 4 00:00", "day 2 09:00"]
    assert sheet["values"].items() >= {"feat.Cleave": 1, "kills.axe": 12, "hd": 3}.items()


def test_values_can_be_added_to_taken_from_and_cleared(table):
    table.script("character set Mira money+=50 str-=1", "character set Tobin money=5")
    table.run("character set Tobin money=")
    assert (table.sheet("Mira").money, table.sheet("Mira").abilities.str) == (250, 13)
    assert table.sheet("Tobin").money is None


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ("str=31", "from 1 to 30"),
        ("athletics=11", "from 0 to 10"),
        ("athletics/climbing=4", "from 0 to 3"),
        ("money-=201", "cannot be -1"),
        ("str=big", "whole number"),
        ("str", "not KEY=VALUE"),
        ("str=1 strength=2", "twice"),
        ("casting+=1", "not a number"),
        ("player=Zed", "rollbook member add Zed"),
    ],
)
def test_bad_values_are_refused(table, values, said):
    assert said in table.refusal(f"character set Mira {values}")


def test_a_renamed_character_keeps_their_history(table):
    table.script("practice Mira athletics --dice 10,3", "character rename Mira Vance")
    assert len(table.run("log Vance --type practice")) == 1


def test_a_retired_character_cannot_act_and_stays_listed(table):
    table.run("character retire Tobin")
    assert "has retired" in table.refusal("practice Tobin logic")
    assert [each.name for each in table.run("show")] == ["Kesh", "Mira"]
    assert [each.retired for each in table.run("character list")] == [False, False, True]


def test_settings_are_checked(gm):
    assert "none or critical" in gm.refusal("rules set newera.naturals yes")
    assert "ten costs" in gm.refusal("rules set newera.level-costs 1,2")
    gm.run("rules set NewEra.Practice_Difficulty 12")
    assert gm.run("rules show")["newera.practice-difficulty"] == 12


def test_a_forgotten_name_is_not_taken_from_the_values(gm):
    assert "Put the name first" in gm.refusal("character add str=14 dex=12")
    assert "Put the name first" in gm.refusal("trainer add athletics=6")


def test_a_number_past_its_limit_is_named(table):
    assert "difficulty must be at most 1000" in table.refusal("check Mira logic --dc 1001")
    assert "kills must be at least 1" in table.refusal("haven kills Kesh axe 0")
