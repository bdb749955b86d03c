"""The tab that shows the best strategy."""
