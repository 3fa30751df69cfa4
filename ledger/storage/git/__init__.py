"""Sharing through git, with its plumbing alone: no merge, no checkout and no hook."""
