"""Lessons in the window: editing, opening, saving, and coming back to where the user left off."""
