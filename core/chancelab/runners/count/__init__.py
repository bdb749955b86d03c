"""The counting runner: plays the rules through each outcome of each draw, likeliest first."""
