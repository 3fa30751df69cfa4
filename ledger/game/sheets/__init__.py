"""Sheets: what they can hold, and the GM's changes to them."""
