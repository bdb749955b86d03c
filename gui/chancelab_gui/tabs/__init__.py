"""The tabs that every puzzle has."""
