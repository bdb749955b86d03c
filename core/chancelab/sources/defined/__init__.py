"""Puzzles made from functions in a running program, such as a notebook."""
