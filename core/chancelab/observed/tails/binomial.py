"""Binomial tails, as logarithms."""

import math

import numpy as np


def log_tail(hits: int, results: int, p: float, high: bool) -> float:
    """A binomial tail that leads away from the mean."""
    log_p, log_q = math.log(p), math.log1p(-p)
    if not high:
        hits, log_p, log_q = results - hits, log_q, log_p
    first = math.lgamma(results + 1) - math.lgamma(hits + 1) - math.lgamma(results - hits + 1)
    first += hits * log_p + (results - hits) * log_q
    further = np.arange(hits, min(results, hits + 60 + 5 * math.isqrt(results)))
    ratios = np.log((results - further) / (further + 1)) + log_p - log_q
    return first + math.log1p(np.exp(np.cumsum(ratios)).sum())


def log_astray(n: int, p: float, gap: float) -> float:
    """The log of the chance that a binomial count is `gap` or more from its mean."""
    if p >= 1:
        return -math.inf
    gap -= min(gap / 2, 1e-15 * n * p)
    above, under = math.ceil(n * p + gap), math.floor(n * p - gap)
    upper = log_tail(above, n, p, True) if above <= n else -math.inf
    lower = log_tail(under, n, p, False) if under >= 0 else -math.inf
    return float(np.logaddexp(upper, lower))
