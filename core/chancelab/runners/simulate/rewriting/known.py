"""The functions of Python and NumPy that compile: as they are, or as a template over `native`."""

import heapq
import itertools
import math
import operator
from collections import Counter
from typing import Any

import numpy as np

from chancelab.runners.simulate.native import (
    arithmetic,
    collecting,
    containers,
    exits,
    pools,
    scratch,
    sorting,
    trial,
    words,
)
from chancelab.runners.simulate.rewriting.building import PREFIX

NATIVE = (
    {
        f"{PREFIX}{name}": value
        for module in (exits, words, containers, sorting, collecting, scratch, arithmetic, pools, trial)
        for name, value in vars(module).items()
    }
    | {f"{PREFIX}size": len, f"{PREFIX}truth": bool, f"{PREFIX}float": float}
    | {f"{PREFIX}{name}": getattr(np, name) for name in ("float64", "int64", "bool_")}
)


def _members(module: Any, names: str) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


ON_ARRAYS = _members(
    np,
    "abs all any append argmax argmin array_equal bincount ceil clip copy cos count_nonzero cumsum diff exp "
    "flatnonzero flip floor hypot isfinite isnan log logical_and logical_not logical_or "
    "max maximum median min minimum nonzero ones_like roll searchsorted sign sin sort sqrt tan unique "
    "where zeros_like",
)
"""Their first argument may be a list."""

AS_THEY_ARE = [
    *(abs, bool, chr, divmod, enumerate, float, int, len, max, min, range, round, set, str, zip, ValueError),
    *_members(
        math,
        "acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees erf erfc exp expm1 "
        "fabs floor gcd",
    ),
    *_members(math, "isfinite isinf isnan log log10 log1p log2 pow radians sin sinh sqrt tan tanh trunc"),
    *_members(
        np,
        "arange array asarray concatenate empty eye full ones zeros "
        "bool_ float64 int8 int16 int32 int64 uint8",
    ),
    *_members(heapq, "heapify heappop heappush heappushpop heapreplace"),
    *_members(operator, "eq ge gt le lt ne"),
    *ON_ARRAYS,
]

FUNCTIONS: dict[tuple[Any, int], str] = {
    (list, 0): "[]",
    (list, 1): "$listed(A)",
    (tuple, 1): "$tupled(A)",
    (set, 1): "$set_of(A)",
    (frozenset, 1): "$set_of(A)",
    (dict, 1): "$dictionary_of(A)",
    (Counter, 1): "$counter_of(A)",
    (sum, 1): "$total_of(A)",
    (sum, 2): "$total_of(A, B)",
    (any, 1): "$any_of(A)",
    (all, 1): "$all_of(A)",
    (max, 1): "$highest(A)",
    (min, 1): "$lowest(A)",
    (round, 2): "$rounded(A, B)",
    (pow, 2): "$plain_power(A, B)",
    (ord, 1): "$code_of(A)",
    (reversed, 1): "$backwards(A)",
    (itertools.pairwise, 1): "$pairs_of(A)",
    (itertools.combinations, 2): "$combinations(A, B)",
    (itertools.combinations_with_replacement, 2): "$combinations_with_replacement(A, B)",
    (itertools.permutations, 2): "$permutations(A, B)",
    (math.prod, 1): "$product_of(A)",
    (math.comb, 2): "$comb(A, B)",
    (math.perm, 2): "$perm(A, B)",
    (math.factorial, 1): "$factorial(A)",
    (math.isqrt, 1): "$isqrt(A)",
    (math.lcm, 2): "$lcm(A, B)",
    (math.hypot, 2): "$length_of(($float(A), $float(B)))",
    (math.dist, 2): "$distance(A, B)",
    (math.log, 2): "$logarithm(A, B)",
    (np.sum, 1): "$array_total($as_array(A))",
    (np.prod, 1): "$array_product($as_array(A))",
    (np.mean, 1): "$array_mean($as_array(A))",
    (np.argsort, 1): "$array_order(A)",
}
"""By the function and the number of its arguments, which are `A` and `B`."""

METHODS = {
    ("count", 1): "$count_of(O, A)",
    ("index", 1): "$index_of(O, A)",
    ("copy", 0): "$copy_of(O)",
    ("join", 1): "$joined(O, A)",
    ("most_common", 0): "$most_common(O)",
    ("most_common", 1): "$most_common(O, A)",
    ("sum", 0): "$array_total(O)",
    ("prod", 0): "$array_product(O)",
    ("mean", 0): "$array_mean(O)",
    ("argsort", 0): "$array_order(O)",
    ("tolist", 0): "$array_items(O)",
}
"""`O` is the owner."""

ITERATORS = (
    reversed,
    itertools.pairwise,
    itertools.combinations,
    itertools.combinations_with_replacement,
    itertools.permutations,
)
"""Compiled, they give whole lists."""

CONSUMERS = (list, tuple, set, frozenset, dict, Counter, sum, max, min, sorted, math.prod)
"""They take all of a generator's items before they do anything else."""

OF_TEXT = ("startswith", "endswith", "find", "replace", "split", "strip")
UNSAFE = (
    "flat",
    "ctypes",
    "view",
    "std",
    "var",
    "dot",
    "cumprod",
    "argsort",
    "argpartition",
    "partition",
    "round",
)
"""Numba's versions check no index, or round, overflow or break ties in their own way."""
