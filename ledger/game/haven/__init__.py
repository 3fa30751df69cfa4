"""The Haven rules: one action a turn, towards a goal."""
