"""Stages and Explain pages of the *Digital Dice* problems."""
