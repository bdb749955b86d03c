"""Stages, Explain pages and panels of the featured puzzles."""
