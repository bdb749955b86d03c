"""The ways in which a Python function becomes one that compiled rules can call."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.extending import overload, overload_method

from chancelab.runners.simulate.native.checks import CHECKED, UNCHECKED

INLINE = {"forceinline": True, "pipeline_class": UNCHECKED}
CAREFUL = {"forceinline": True, "pipeline_class": CHECKED, "boundscheck": True}


def jitable(function: Any, options: dict[str, Any] = CAREFUL) -> Any:
    """Let compiled code call `function` as it stands."""
    overload(function, jit_options=options, strict=False)(lambda *args, **kwargs: function)
    return function


def by_type(choose: Callable[..., Any]) -> Any:
    """A function for compiled code alone. `choose` gets its arguments' types, and gives its body or None."""

    def compiled(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    compiled.__name__ = compiled.__qualname__ = choose.__name__
    extend(compiled)(choose)
    return compiled


def extend(function: Any, options: dict[str, Any] = CAREFUL) -> Callable[[Any], Any]:
    """As `by_type`, for a function or an operator that exists."""
    decorator: Callable[[Any], Any] = overload(function, jit_options=options, strict=False)
    return decorator


def method(kind: type, name: str) -> Callable[[Any], Any]:
    """Make a function the compiled method `name` of the type `kind`."""

    def register(function: Any) -> Any:
        # Without its annotations, which Numba would compare.
        body = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)

        def choose(*args: Any, **kwargs: Any) -> Any:
            return body

        choose.__signature__ = inspect.signature(body)  # type: ignore[attr-defined]
        overload_method(kind, name, jit_options=INLINE, strict=False)(choose)
        return function

    return register
