"""Solves the rules as a Markov chain, by merging equal states of the program. See `docs/exact.md`."""
