"""Exact chances, of an action or of a roll."""
