"""Easing. Every function takes a progress `t` from 0 to 1, and clamps it."""

import math

from chancelab.model import stream

Point = tuple[float, float]


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return max(low, min(value, high))


def phase(t: float, start: float, end: float) -> float:
    """The progress of a part of the motion that runs from `start` to `end`."""
    return clamp((t - start) / (end - start))


def lerp(start: float, end: float, t: float) -> float:
    return start + (end - start) * t


def between(start: Point, end: Point, t: float) -> Point:
    return lerp(start[0], end[0], t), lerp(start[1], end[1], t)


def ease(t: float) -> float:
    """Slow, fast, slow."""
    t = clamp(t)
    return 4 * t**3 if t < 0.5 else 1 - 4 * (1 - t) ** 3


def ease_out(t: float) -> float:
    return 1 - (1 - clamp(t)) ** 3


def pop(t: float) -> float:
    """Grows from 0, overshoots a little and settles at 1."""
    t = clamp(t) - 1
    return max(0.0, 1 + 2.7 * t**3 + 1.7 * t**2)


def pulse(t: float) -> float:
    """Rises from 0 to 1 and falls back: the height of a hop."""
    t = clamp(t)
    return 4 * t * (1 - t)


def hop(start: Point, end: Point, t: float, height: float) -> Point:
    """A point on an eased jump."""
    x, y = between(start, end, ease(t))
    return x, y - height * pulse(ease(t))


def bounce(t: float) -> float:
    """The height, from 1 down to 0, of something dropped that bounces twice."""
    t = clamp(t)
    return abs(math.cos(2.5 * math.pi * t)) * (1 - t) ** 2


def noise(*keys: int) -> float:
    """A number from 0 to 1 that looks random but depends on `keys` alone, so that painting stays pure."""
    state = 0
    for key in keys:
        state = stream.mix(state + int(key) + stream.GAMMA & stream.MASK)
    return state / 2**64
