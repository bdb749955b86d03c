"""The random stream: SplitMix64 (Steele, Lea and Flood, 2014), addressed by seed and trial number.

Trial k of a seed starts a generator of its own from the k-th output of the seed's generator, so
any trial can be replayed without the ones before it. Saved lessons depend on every bit of this.
"""

MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15
MIXERS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
LAST_SHIFT = 31
_DISPLAY = 0xD1B54A32D192ED03


def mix(state: int) -> int:
    """SplitMix64's output for a state."""
    for shift, factor in MIXERS:
        state = (state ^ state >> shift) * factor & MASK
    return state ^ state >> LAST_SHIFT


def seed_key(seed: int) -> int:
    """The seed, scrambled so that neighbouring seeds share no trials."""
    return mix(seed + GAMMA & MASK)


def trial_state(seed: int, trial: int) -> int:
    return mix(seed_key(seed) + trial * GAMMA & MASK)


def display_state(state: int) -> int:
    """The start of the separate stream for detail that affects no measure."""
    return mix(state ^ _DISPLAY)
