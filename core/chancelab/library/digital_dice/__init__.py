"""The problems of Paul J. Nahin's *Digital Dice*."""
