def test_a_campaign_starts_in_downtime_with_a_day_to_spend(gm):
    clock = gm.run("clock show")
    assert (clock.time, clock.mode, clock.until) == ("day 1 00:00", "downtime", "day 2 00:00")


def test_the_mode_stays_and_the_span_does_not(gm):
    gm.script("clock advance 1d12h --mode Resting --span 2w", 'clock set "day 183"')
    clock = gm.run("clock show")
    assert (clock.time, clock.mode, clock.span) == ("day 183 00:00", "resting", "1d")


def test_an_action_must_start_before_the_span_ends(table):
    table.script("clock advance 0m", "wait Mira 23h59m", "practice Mira logic --dice 10")
    assert "span ends at day 2 00:00" in table.refusal("practice Mira logic")


def test_waiting_goes_up_to_the_end_of_the_span(table):
    table.run("clock advance 0m")
    assert "Try: rollbook wait Mira 1d" in table.refusal("wait Mira 24h1m")
    table.run("wait Mira 24h")
    assert "span ends" in table.refusal("practice Mira logic")


def test_a_characters_time_is_the_later_of_theirs_and_the_clocks(table):
    table.script("wait Mira 3d", "clock advance 1d")
    assert (table.sheet("Mira").time, table.sheet("Tobin").time) == ("day 4 00:00", "day 2 00:00")


def test_the_clock_does_not_go_back(table):
    setting = table.run("clock advance 5d")
    assert f"rollbook undo {setting.id[:8]}" in table.refusal("clock set day 2")


def test_a_gm_can_enter_an_action_during_an_earlier_setting(table):
    early = table.run("clock advance 1d")
    table.run("clock advance 30d")
    table.run(f"wait Mira 2h --during {early.id}")
    entry = table.run(f"practice Mira logic --dice 10 --during {early.id}")
    assert (entry.game_time, entry.late) == ("day 2 02:00", True)

    table.run("practice Mira logic --dice 10")
    assert "has acted, since then" in table.refusal(f"practice Mira logic --during {early.id}")
