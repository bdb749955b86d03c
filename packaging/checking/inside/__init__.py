"""Scripts that a bundle's own Python runs."""
