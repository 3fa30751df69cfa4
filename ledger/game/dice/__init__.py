"""Dice: where their faces come from, and free rolls of them."""
