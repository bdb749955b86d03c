"""What Numba is taught: the trial, rolls, words, constants, builtins, and the checks on all of them."""
