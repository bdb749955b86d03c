"""Classics of the classroom that need a stage of their own."""
