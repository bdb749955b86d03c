"""Puzzle files in the window: listing, starting, editing and reloading them."""
