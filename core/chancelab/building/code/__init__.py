"""Writes the rules of a plan in Python. No text of the user's is in the code that is run."""
