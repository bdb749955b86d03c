"""Lists that start with room to spare and double it. Numba's own move at almost every append."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.listobj import ListInstance

from chancelab.runners.simulate.native.exits import TidyLower

I64 = ir.IntType(64)
_FIRST_ROOM = 16


class RoomyLower(TidyLower):
    def callee(self, call: Any) -> Any:
        """The function that is called, or the name of the method."""
        kind = self.typeof(call.func.name)
        if isinstance(kind, types.BoundFunction):
            key = kind.typing_key
            return str(key[1] if isinstance(key, tuple) else key).rpartition(".")[2]
        return getattr(kind, "typing_key", None) if isinstance(kind, types.Function) else None

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        if expr.op != "build_list" or not isinstance(kind, types.List):
            return super().lower_expr(kind, expr)
        items = [self._cast_var(item, kind.dtype) for item in expr.items]
        made = ListInstance.allocate(self.context, self.builder, kind, len(items) + _FIRST_ROOM)
        made.size = I64(len(items))
        for index, item in enumerate(items):
            made.inititem(I64(index), item, incref=True)
        return made.value

    def lower_call(self, kind: Any, expr: Any) -> Any:
        owner = getattr(self.typeof(expr.func.name), "this", None)
        if self.callee(expr) != "append" or not isinstance(owner, types.List):
            return super().lower_call(kind, expr)
        b, item = self.builder, self._cast_var(expr.args[0], owner.dtype)
        items = ListInstance(self.context, b, owner, self.loadvar(expr.func.name))
        size = items.size
        with b.if_then(b.icmp_signed(">=", size, items._payload.allocated), likely=False):
            items.resize(b.add(b.mul(size, I64(2)), I64(_FIRST_ROOM)))
        items.size = b.add(size, I64(1))
        items.inititem(size, item, incref=True)
        return self.context.get_constant_generic(b, kind, None)
