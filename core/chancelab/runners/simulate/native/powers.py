"""Powers of floats as LLVM code, to the last bit of what a puzzle file gives in plain Python."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from chancelab.model.powers import LARGEST

DOUBLE = ir.DoubleType()


def library_power(b: Any, base: Any, exponent: Any) -> Any:
    """C's `pow`. LLVM would swap it for `exp2` or a division, which round in other ways."""
    function = cgutils.get_or_insert_function(b.module, ir.FunctionType(DOUBLE, [DOUBLE, DOUBLE]), "pow")
    function.attributes.add("nobuiltin")
    return b.call(function, [base, exponent])


def power(b: Any, base: Any, exponent: Any, is_whole: bool) -> Any:
    """As `model.powers.power`. `is_whole` is about the exponent. With a constant, one branch is left."""

    def intrinsic(name: str, *given: Any) -> Any:
        return b.call(b.module.declare_intrinsic(f"llvm.{name}", [DOUBLE]), given)

    def equals(value: Any, number: float) -> Any:
        return b.fcmp_ordered("==", value, DOUBLE(number))

    is_modest = b.fcmp_ordered("<", intrinsic("fabs", base), DOUBLE(LARGEST))
    is_positive = b.and_(is_modest, b.fcmp_ordered(">", base, DOUBLE(0)))
    cases: list[tuple[Any, Callable[[], Any]]] = [
        (b.and_(equals(exponent, 2), is_modest), lambda: b.fmul(base, base)),
        (b.and_(equals(exponent, 0.5), is_positive), lambda: intrinsic("sqrt", base)),
    ]
    if is_whole:  # Exact, however it is worked out.
        cases.append((b.or_(equals(base, 2), equals(base, 0.5)), lambda: intrinsic("pow", base, exponent)))
    result, done = cgutils.alloca_once(b, DOUBLE), b.append_basic_block("raised")
    for condition, work in cases:
        with b.if_then(condition):
            b.store(work(), result)
            b.branch(done)
    b.store(library_power(b, base, exponent), result)
    b.branch(done)
    b.position_at_end(done)
    return b.load(result)
