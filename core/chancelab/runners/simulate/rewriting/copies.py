"""Makes the copies of the rules and their helpers that Numba compiles, each with its globals frozen."""

import ast
import builtins
import copy
import inspect
import sys
import textwrap
from collections.abc import Mapping
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.runners.deciding import number_decisions
from chancelab.runners.failures import SOURCE
from chancelab.runners.simulate.native.checks import WITH_NUMPY
from chancelab.runners.simulate.native.constants import constant, frozen
from chancelab.runners.simulate.native.exits import RULES_MODULE
from chancelab.runners.simulate.native.words import Vocabulary
from chancelab.runners.simulate.rewriting import known
from chancelab.runners.simulate.rewriting.building import PREFIX, RESIZING, bound_in, refuse
from chancelab.runners.simulate.rewriting.everyday import Everyday, Setting
from chancelab.runners.simulate.rewriting.nesting import as_definition, lift_helpers, recursion
from chancelab.runners.simulate.rewriting.tallies import spell_out_dictionaries
from chancelab.runners.simulate.rewriting.unset import guard_unset_variables
from chancelab.runners.source_code import method_calls, module_text, parsed, scope_of, syntax_of, text_behind
from chancelab.runners.stripping import Stripper, trial_argument

_LIBRARIES = ("numpy", "numba", "scipy", *sys.stdlib_module_names)


class Rewriter:
    """`fingerprint` collects all that shapes the machine code, and `copies` every function but `play`."""

    def __init__(self, vocabulary: Vocabulary, measures: Any, many_dice: bool) -> None:
        """`measures` is what `play` passes its outcome through."""
        self.vocabulary, self._many_dice = vocabulary, many_dice
        self.fingerprint: list[str] = []
        self.copies: list[Any] = []
        self._given = known.NATIVE | {f"{PREFIX}measures": measures}
        self._done: dict[FunctionType, Any] = {}
        self._copying: list[FunctionType] = []

    def copy(self, function: Any, is_rules: bool = False) -> Any:
        if function in self._copying:  # Machine code would overflow the stack where Python raises.
            raise TypeError(recursion(function.__name__))
        if function not in self._done:
            self._copying.append(function)
            try:
                self._done[function] = self._copy(function, is_rules)
            except RulesError as error:
                raise RulesError(
                    error.cause, error.file or function.__code__.co_filename, error.line
                ) from error
            self._copying.pop()
        return self._done[function]

    def _copy(self, function: Any, is_rules: bool) -> Any:
        scope = scope_of(function)
        definition = _definition(function)
        Stripper(trial_argument(definition, is_rules), scope).visit(definition)
        number_decisions(definition, function.__code__.co_filename, trial_argument(definition, is_rules))
        functions = [definition, *lift_helpers(definition)]
        binder = _Binder(
            self, {**vars(builtins), **scope, **self._given}, set().union(*map(bound_in, functions))
        )
        spell_out_dictionaries(functions, binder.value_of)
        popped = _popped(function.__globals__) if SOURCE in scope else set()
        setting = Setting(binder.value_of, popped, any(map(_may_hold_none, functions)), self._many_dice)
        for each in functions:  # The list grows on the way.
            everyday = Everyday(each, setting, is_rules and each is definition)
            everyday.rewrite()
            guard_unset_variables(each)
            functions += everyday.loops
        defaults = [
            function.__defaults__ or (),
            *([ast.literal_eval(value) for value in each.args.defaults] for each in functions[1:]),
        ]
        made = []
        for each, values in zip(functions, defaults, strict=True):
            each.args.defaults = []
            binder.generic_visit(each)
            given = tuple(frozen(value, self.vocabulary) for value in values)
            self.fingerprint += [
                ast.dump(each),
                str([getattr(part, "lineno", 0) for part in ast.walk(each)]),
                describe(given),
            ]
            made.append(
                FunctionType(
                    _code(each, function.__code__.co_filename), binder.namespace, each.name, given or None
                )
            )
        binder.namespace[WITH_NUMPY] = "numpy" in scope.get(SOURCE, "")
        self.fingerprint.append(str(binder.namespace[WITH_NUMPY]))
        binder.namespace.update({each.__name__: each for each in made[1:]})
        self.copies += made[is_rules:]
        return made[0]

    def held(self, value: Any) -> Any:
        """A global as the compiled code will see it. Raises `TypeError` with the reason if it cannot."""
        if type(value).__name__ == "CPUDispatcher":  # Its own machine code checks no index.
            value = value.py_func
        if not callable(value):
            return constant(value, self.vocabulary)
        name, module = getattr(value, "__name__", "this"), getattr(value, "__module__", None) or "numpy"
        if any(value is each for each in known.AS_THEY_ARE):
            return value
        if module.partition(".")[0].lstrip("_") in _LIBRARIES and SOURCE not in getattr(
            value, "__globals__", ()
        ):
            raise TypeError(
                f"the compiler does not know {name}, or this use of it. Write it out as a loop or a formula"
            )
        if isinstance(value, type) and (issubclass(value, Enum) or hasattr(value, "_fields")):
            return value
        if not isinstance(value, FunctionType):
            raise TypeError(
                f"{name} is a class or a decorated function. Use tuples, lists and plain functions"
            )
        return self.copy(value)


class _Binder(ast.NodeTransformer):
    """Puts each global and each word that a function reads into `namespace`."""

    def __init__(self, rewriter: Rewriter, scope: Mapping[str, Any], variables: set[str]) -> None:
        self._rewriter, self._scope, self._variables = rewriter, scope, variables
        self.namespace: dict[str, Any] = {"__name__": RULES_MODULE, "__builtins__": builtins}

    def _find(self, node: ast.AST) -> list[Any]:
        """The value of a global or of a module's member, as a list of one or none."""
        if isinstance(node, ast.Name):
            return [self._scope[node.id]] if node.id in self._scope and node.id not in self._variables else []
        owners = self._find(node.value) if isinstance(node, ast.Attribute) else []
        name = getattr(node, "attr", "")
        return [
            getattr(each, name) for each in owners if isinstance(each, ModuleType) and hasattr(each, name)
        ]

    def value_of(self, node: ast.AST) -> Any:
        """Only for what can be called, since arrays would spoil a comparison."""
        return next(filter(callable, self._find(node)), None)

    def _bind(self, name: str, value: Any, node: ast.expr) -> Any:
        self.namespace[name] = value
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> Any:
        found = self._find(node) if isinstance(node.ctx, ast.Load) else []
        if not found:
            return self.generic_visit(node)
        text = ast.unparse(node)
        try:
            value = found[0] if text.startswith(PREFIX) else self._rewriter.held(found[0])
        except TypeError as error:
            refuse(node, str(error) if callable(found[0]) else f"{text} cannot be a constant, as {error}")
        self._rewriter.fingerprint.append(text if text.startswith(PREFIX) else f"{text}={describe(value)}")
        return self._bind(text.replace(".", PREFIX), value, node)

    visit_Attribute = visit_Name

    def visit_Constant(self, node: ast.Constant) -> Any:
        if isinstance(node.value, str):
            return self._bind(
                f"{PREFIX}word_{node.value.encode(errors='surrogatepass').hex()}",
                self._rewriter.vocabulary.word(node.value),
                node,
            )
        if isinstance(node.value, int) and node.value >= 2**63:
            refuse(node, "a whole number beyond ±9.2e18. Use a float")
        return node

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        """Python would work out `2**63` beforehand, and Numba would take it for an unsigned number."""
        self.generic_visit(node)
        if (
            isinstance(node.op, ast.Pow | ast.LShift | ast.Mult | ast.Add)
            and type(getattr(node.left, "value", None)) is int
            and isinstance(node.right, ast.Constant)
        ):
            node.left = self._bind(
                f"{PREFIX}number_{ast.unparse(node.left)}", ast.literal_eval(node.left), node
            )
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                if part.format_spec or part.conversion != -1:
                    refuse(node, "formatted text. Make it inside trial.show(...)")
                part.value = self.visit(part.value)
        return node

    def visit_keyword(self, node: ast.keyword) -> Any:
        is_numpys = node.arg in ("kind", "side", "dtype") and isinstance(node.value, ast.Constant)
        return node if is_numpys else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> Any:
        node.annotation = None
        return node


def _popped(scope: Mapping[str, Any]) -> set[str]:
    """The names in a file that something is added to or taken from."""
    return {owner for owner, method in method_calls(parsed(module_text(scope))) if method in RESIZING}


def _may_hold_none(definition: ast.FunctionDef) -> bool:
    return any(
        (isinstance(node, ast.Constant) and node.value is None)
        or (isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "get" and len(node.args) == 1)
        for node in ast.walk(definition)
    )


def _definition(function: Any) -> ast.FunctionDef:
    definition: ast.AST | None
    if SOURCE in function.__globals__:  # The file on disk may have been edited since.
        if not text_behind(function):
            raise RulesError(
                f"Python has not kept the text of {function.__name__}, or it has been edited since. "
                "Run it from a notebook's cell or from a file"
            )
        definition = copy.deepcopy(syntax_of(function))
    else:
        lines, first = inspect.getsourcelines(function.__code__)
        definition = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))).body[0], first - 1)
    if (
        isinstance(definition, ast.Lambda)
        and text_behind(function).split("\n")[definition.lineno - 1].count("lambda") == 1
    ):
        definition = as_definition(definition, "lambda_")
    elif not isinstance(definition, ast.FunctionDef) or definition.name != function.__code__.co_name:
        raise TypeError(f"{function.__name__} is not a plain function. Make it with def")
    assert isinstance(definition, ast.FunctionDef)
    given = definition.args
    if given.kwonlyargs or given.kwarg:
        refuse(definition, "arguments after * or with **. Make them plain arguments")
    definition.decorator_list, definition.returns, given.defaults = [], None, []
    given.posonlyargs, given.args = [], given.posonlyargs + given.args
    return definition


def _code(definition: ast.FunctionDef, file: str) -> CodeType:
    module = compile(ast.Module([ast.fix_missing_locations(definition)], []), file, "exec")
    return next(c for c in module.co_consts if isinstance(c, CodeType) and c.co_name == definition.name)


def describe(value: Any) -> str:
    """Text that differs whenever a constant would compile differently."""
    if isinstance(value, np.ndarray):
        return f"array({value.dtype}, {value.shape}, {value.tobytes().hex()})"
    if isinstance(value, type) and issubclass(value, Enum):
        return f"{value.__name__}{[(member.name, member.value) for member in value]}"
    if isinstance(value, type) and hasattr(value, "_fields"):
        return (
            f"{value.__name__}{value._fields}{describe(tuple(getattr(value, '_field_defaults', {}).items()))}"
        )
    if isinstance(value, tuple):
        return f"{describe(type(value))}({', '.join(map(describe, value))})"
    if isinstance(value, ModuleType | FunctionType):
        return f"{getattr(value, '__module__', '')}.{value.__name__}"
    return repr(value)
