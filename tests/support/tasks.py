"""Jobs for the tests of worker processes, which must be able to import them."""

import itertools
import time


def count_for_ever():
    for number in itertools.count():
        yield number
        time.sleep(0.01)


def spin_for_ever():
    yield 0
    while True:
        pass
