"""Queries over a campaign. They write nothing, and return plain data."""
