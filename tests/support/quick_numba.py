"""Spares Numba work that has no part in a kernel, whose machine code stays the same to the byte.

This holds only in the process that runs the tests. Those that it starts use Numba as it comes.
"""

from types import SimpleNamespace

from llvmlite.binding import ffi
from numba.core.codegen import CPUCodeLibrary
from numba.core.lowering import BaseLower


def install(patch):
    """`patch` is a `pytest.MonkeyPatch`."""
    wrap_for_c, optimize = BaseLower.create_cfunc_wrapper, CPUCodeLibrary._optimize_functions

    def wrap_unless_a_helper(lower):
        """Nothing calls a helper from C, yet its wrapper would take in its body and be compiled as well."""
        if not lower.flags.no_cpython_wrapper:
            wrap_for_c(lower)

    def optimize_what_has_a_body(library, module):
        """Numba would set up all its passes again for each function that is merely declared."""
        module.data_layout = library._codegen._data_layout
        optimize(library, SimpleNamespace(functions=[f for f in module.functions if not f.is_declaration]))

    patch.setattr(BaseLower, "create_cfunc_wrapper", wrap_unless_a_helper)
    patch.setattr(CPUCodeLibrary, "_optimize_functions", optimize_what_has_a_body)
    patch.setattr(ffi.lib._lock, "_cblist", [])  # These only time each call to LLVM.
