"""Runs rules at full speed: the compiler, the tally and the simulation threads."""
