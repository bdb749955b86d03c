"""The Count tab: exact fractions or proven bounds, from the rules alone."""
