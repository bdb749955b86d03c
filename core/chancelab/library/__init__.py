"""The built-in puzzles: one module each, in one folder per source."""
