def test_why_says_who_when_which_dice_and_where_each_number_came_from(group):
    raised = group.gm.run("character set Mira str=16")
    setting = group.gm.run("rules set newera.critical-margin 8")
    group.sync()
    entry = group.ana.run("train Mira athletics --trainer Borin --dice 7")
    later = group.ana.run("wait Mira 1h")
    dispute = group.ana.run(f"dispute {entry.id} It was 17")
    group.sync()

    said = group.gm.says(["why", entry.id[:8]])
    for fact in (
        f"by Ana, on device {group.ana.run('key').fingerprint}",
        entry.time.replace("T", " "),
        "day 1 00:00",
        "d20 showed 7: table",
        f"Mira's str 16, giving +3 from {raised.id[:8]}",
        "Borin's athletics 6 from",
        "20 + level - trainer's level",
        f"newera.critical-margin 8 ({setting.id[:8]})",
        f"{dispute.id[:8]} Ana disputes",
        f"{later.id[:8]} Mira waits",
        "journal/ana-",
    ):
        assert fact in said


def test_why_names_the_ruling_that_changed_an_entry(table):
    raised = table.run("character set Mira athletics=4")
    later = table.run("practice Mira athletics --dice 9,3")
    undo = table.run(f"undo {raised.id} --yes")
    why = table.run(["why", later.id])
    assert (why.recorded.result, why.entry.result) == ("success", "failure")
    assert [each.id for each in why.causes] == [undo.id]


def test_why_a_value_lists_each_change_and_skips_what_was_undone(table):
    table.script("train Mira athletics --trainer Borin --dice 5", "character set Mira money+=5")
    table.run("character set Mira money=1000")
    table.run("undo")
    assert [line.change for line in table.run("why Mira money").lines] == [200, -60, 5]
    assert "rollbook why Mira KEY" in table.refusal("why Mira")


def test_each_change_to_a_value_comes_with_its_note(table):
    table.run("character set Mira money+=40 --note 'Her share'")
    assert "(Her share)" in table.says("why Mira money")
