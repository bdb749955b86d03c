"""Stages and Explain pages of the classroom classics."""
