"""Explain pages: a derivation in steps, each with words, formulas and a picture."""
