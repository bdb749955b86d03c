"""The tab in which the user plays a game."""
