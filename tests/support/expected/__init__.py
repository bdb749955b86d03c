"""What each puzzle's stage and Explain pages must say, stated apart from the code that draws them.

A check is a function that has its puzzle's name, in any module here.
`support.claims` tells how to write a claim.
"""

import importlib
import pkgutil

from support.expected.checks import CLOSINGS, PAGES, Answers

__all__ = ["CLOSINGS", "PAGES", "Answers"]

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
