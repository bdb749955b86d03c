"""Where puzzles come from: the built-in library, the examples and users' files."""
