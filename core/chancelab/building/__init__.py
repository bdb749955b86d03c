"""Experiments built from sentences: their data, their meaning, their words and their rules."""
