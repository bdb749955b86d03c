"""How compiled rules leave a trial early: by a status that every caller passes up, freeing what it holds.

Numba's own exceptions travel the same way, but leak the arrays and lists of each function that they leave.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import lowering
from numba.extending import intrinsic

I32 = ir.IntType(32)

FINISHED, STRAYED, SET_ASIDE, HALTED = range(4)
"""A trial *strays* when it raises, or when machine code would part from Python. Python then plays it.

It is *halted* by the cap on draws or by a request to stop.
"""
LINES = 8
"""The status of a trial that has strayed is this plus the line, once it has passed a line of the rules."""

RULES_MODULE = "chancelab.runners.simulate.rewriting"
"""Where the rewritten rules claim to be from."""

_RETURNED_NONE = -2


def leave_if(builder: Any, condition: Any, status: int = STRAYED) -> None:
    with builder.if_then(condition, likely=False):
        builder.ret(I32(status))


@intrinsic
def require(_: Any, condition: Any) -> Any:
    """Stray unless `condition` holds."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        leave_if(builder, builder.not_(args[0]))
        return context.get_dummy_value()

    return types.void(types.boolean), emit


@intrinsic
def attempt(typing: Any, play: Any, trial: Any, game: Any) -> Any:
    """The status of a play, and its measures if that is `FINISHED`."""
    called = play.get_call_type(typing, (trial, game), {})
    compiled = play.dispatcher.overloads[called.args]
    result = types.Tuple([types.int32, called.return_type])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.add_linking_libs([compiled.library])
        status, measures = context.call_internal_no_propagate(builder, compiled.fndesc, called, args[1:])
        return context.make_tuple(builder, result, [status.code, measures])

    return result(play, *called.args), emit


class TidyLower(lowering.Lower):
    """Sends every early exit of a function through one block, which releases its variables."""

    def init(self) -> None:
        super().init()
        self._singly_assigned_vars -= set(filter(self._is_counted, self._singly_assigned_vars))
        self._lines: dict[Any, int] = {}
        self.is_rules = self.func_ir.func_id.modname == RULES_MODULE

    def _is_counted(self, name: str) -> bool:
        return bool(self.context.data_model_manager[self.typeof(name)].contains_nrt_meminfo())

    def lower_inst(self, inst: Any) -> None:
        before = len(self.function.blocks)
        super().lower_inst(inst)
        self._lines |= dict.fromkeys([*self.function.blocks[before:], self.builder.block], inst.loc.line)

    def post_lower(self) -> None:
        super().post_lower()
        exits = [block for block in self.function.blocks if _leaves_early(block)]
        if not exits:
            return
        b = self.builder
        b.position_at_end(tidy := self.function.append_basic_block("tidy"))
        status, line = b.phi(I32), b.phi(I32)
        for block in exits:
            status.add_incoming(block.instructions.pop().return_value, block)
            line.add_incoming(I32(LINES + self._lines.get(block, 0)), block)
            block.terminator = None
            with b.goto_block(block):
                b.branch(tidy)
        for name in sorted(filter(self._is_counted, self.varmap)):
            self.decref(self.typeof(name), b.load(self.varmap[name]))
        b.ret(b.select(b.icmp_signed("==", status, I32(STRAYED)), line, status) if self.is_rules else status)


def _leaves_early(block: Any) -> bool:
    end = block.terminator
    return (
        end is not None
        and end.opname == "ret"
        and getattr(end.return_value, "constant", None) not in (FINISHED, _RETURNED_NONE)
    )
