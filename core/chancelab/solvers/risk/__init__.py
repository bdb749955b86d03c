"""Exact answers for RISK, from one throw of the dice to a campaign.

Throughout, `attackers` counts only the armies that may throw dice, unless a docstring says otherwise.
"""
