"""The odds desk: a battle's exact answers, for use in the middle of a game."""
