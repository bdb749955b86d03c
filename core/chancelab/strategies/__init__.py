"""Finds the best strategy of a game from its rules."""
