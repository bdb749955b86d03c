"""Numba's compiler with our passes in it."""

from typing import Any

from numba.core import compiler, interpreter, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass


class _Interpreter(interpreter.Interpreter):
    def _var_used_in_binop(self, name: str, expr: Any) -> bool:
        """True stops Numba from dropping the value of `:=`, which it takes for a plain assignment."""
        copies = any(each.opname == "COPY" for each in self.bytecode)
        return copies or bool(super()._var_used_in_binop(name, expr))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Translate(untyped_passes.TranslateByteCode):
    _name = "chancelab_translate"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = _Interpreter(state["func_id"]).interpret(state["bc"])
        return True


def pipeline(lower: type) -> type:
    """`lower` writes the LLVM code."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.BaseNativeLowering):
        _name = f"chancelab_{lower.__name__}"
        lowering_class = lower

    ours = {untyped_passes.TranslateByteCode: _Translate, typed_passes.NativeLowering: Lowering}

    class Pipeline(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.passes = [
                (ours.get(each, each), name)
                for each, name in passes.passes
                if each
                is not typed_passes.NopythonRewrites  # It would fuse arithmetic on arrays, past our checks.
            ]
            passes.finalize()
            return [passes]

    return Pipeline
