"""What a class really got: reading its results, and how often chance alone does as much."""
