"""Prints figures beside their targets, as rows of a Markdown table."""

import sys


class Report:
    def __init__(self) -> None:
        self.missed = 0
        print("| Figure | Measured | Target | |\n|---|--:|--:|---|")

    def note(self, title: str, measured: str) -> None:
        print(f"| {title} | {measured} | | |", flush=True)

    def check(self, title: str, measured: str, target: str, met: bool) -> None:
        self.missed += not met
        print(f"| {title} | {measured} | {target} | {'met' if met else 'MISSED'} |", flush=True)

    def at_least(self, title: str, ratio: float, target: float) -> None:
        self.check(title, f"{ratio:.2f}×", f"{target:g}×", ratio >= target)

    def under(self, title: str, value: float, target: float, unit: str) -> None:
        self.check(title, f"{value:.3g} {unit}", f"under {target:g} {unit}", value < target)

    def finish(self) -> None:
        sys.exit(int(self.missed > 0))
