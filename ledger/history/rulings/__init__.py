"""Rulings and disputes, and what they leave standing."""
