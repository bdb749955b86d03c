"""Rewrites the syntax tree of the rules into forms that Numba compiles, with the same meaning."""
