"""Game time: the clock, turns, and the time that characters spend."""
