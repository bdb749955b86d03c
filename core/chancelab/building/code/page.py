"""Code with holes. What fills a hole is data when the rules are run, and a literal when they are shown."""

import math
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

from chancelab.building.design import one_line
from chancelab.building.meaning import Number
from chancelab.model.params import Params

_HOLE = re.compile("\0([0-9]+)\0")
_WIDTH, _SHORT_LIST = 100, 70


class Line(NamedTuple):
    """`shown` takes the place of `code` in a copy. A `remark` is there only."""

    depth: int
    code: str
    remark: str = ""
    shown: str | None = None


class Page:
    """The lines of `play`, and the `fields` of the game that `prepare` makes for it from its `locals`."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.fields: dict[str, Line] = {}
        self.locals: dict[str, Line] = {}
        self.holes: list[Any] = []
        self.helpers: dict[str, str] = {}
        self._depth = 1
        self._names = {"kind", "value", "place", "rank", "first", "is_new", "game", "trial", "np"}
        self._known: dict[Any, str] = {}

    def fresh(self, name: str) -> str:
        found, number = name, 1
        while found in self._names:
            found = f"{name}_{(number := number + 1)}"
        self._names.add(found)
        return found

    def hole(self, value: Any) -> str:
        """For a number, a `Number`, text, or a list of these."""
        self.holes.append(value)
        return f"\0{len(self.holes) - 1}\0"

    def field(self, name: str, code: str | Callable[[], str], remark: str = "", key: Any = None) -> str:
        """One that has been made for the same `key` is used again."""
        if key is None or key not in self._known:
            found, number = name, 1
            while found in self.fields:
                found = f"{name}_{(number := number + 1)}"
            self.fields[found] = Line(2, code if isinstance(code, str) else code(), remark)
            self._known[key] = f"game.{found}"
        return self._known[key]

    def local(self, name: str, code: Callable[[], str], remark: str) -> str:
        """A variable of `prepare`. It is made once."""
        if name not in self.locals:
            self.locals[name] = Line(1, code(), remark)
        return name

    def add(self, *lines: str, remark: str = "") -> None:
        self.lines += [Line(self._depth, line, "" if at else remark) for at, line in enumerate(lines)]

    def show(self, code: str, shown: str) -> None:
        self.lines.append(Line(self._depth, code, shown=shown))

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.add(f"{opening}:")
        self._depth += 1
        yield
        self._depth -= 1

    def to_run(self) -> str:
        """Here `prepare` takes what `given` makes."""
        play = "\n".join("    " * line.depth + line.code for line in self.lines)
        fields = "".join(f"        {name}={line.code},\n" for name, line in self.fields.items())
        first = "".join(f"    {name} = {line.code}\n" for name, line in self.locals.items())
        text = "\n\n".join(
            [
                f"def play(trial, game):\n{play}\n",
                *self.helpers.values(),
                f"def prepare(given):\n{first}    return Game(\n{fields}    )\n",
                self._game(),
            ]
        )
        return _HOLE.sub(r"given[\1]", text)

    def given(self, params: Params) -> list[Any]:
        def filled(hole: Any) -> Any:
            if isinstance(hole, list):
                return [each.of(params) if type(each) is Number else each for each in hole]
            return hole.of(params) if isinstance(hole, Number) else hole

        return list(map(filled, self.holes))

    def to_show(self) -> str:
        """Long lists become constants at the end."""
        constants: list[str] = []

        def filled(found: re.Match[str]) -> str:
            hole = self.holes[int(found[1])]
            text = literal(hole)
            if len(text) <= _SHORT_LIST or not isinstance(hole, list) or "params." in text:
                return text
            constants.append(assignment(f"LIST_{len(constants) + 1}", hole))
            return f"LIST_{len(constants)}"

        def written(line: Line, before: str = "", after: str = "") -> str:
            code = _HOLE.sub(filled, before + (line.code if line.shown is None else line.shown) + after)
            remark = line.remark and f"{'  ' * bool(code)}# {one_line(line.remark)[:200]}"
            return ("    " * line.depth + code + remark).rstrip() + "\n"

        play = "def play(trial, game):\n" + "".join(map(written, self.lines))
        fields = "".join(written(line, f"{name}=", ",") for name, line in self.fields.items())
        first = "".join(written(line, f"{name} = ") for name, line in self.locals.items())
        prepare = f"def prepare(params):\n{first}    return Game(\n{fields}    )\n"
        return "\n\n".join([play, *self.helpers.values(), prepare, self._game() + "".join(constants)])

    def _game(self) -> str:
        return f'Game = namedtuple("Game", "{" ".join(self.fields)}")\n'


def literal(value: Any) -> str:
    if isinstance(value, Number):
        return f"params.{value.slider}" if value.slider else literal(value.value)
    if isinstance(value, list):
        if value[3:] and type(value[0]) is int and value == list(range(value[0], value[0] + len(value))):
            return f"range({value[0]}, {value[-1] + 1})"
        if value[3:] and value == value[:1] * len(value):
            return f"[{literal(value[0])}] * {len(value)}"
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, Fraction):
        return f"Fraction({value.numerator}, {value.denominator})"
    if isinstance(value, float) and math.isinf(value):
        return f"{'-' * (value < 0)}np.inf"
    if isinstance(value, str) and '"' not in value:
        return '"' + repr(value + "'\"")[1:-4].replace("\\'", "'") + '"'
    return repr(value)


def assignment(name: str, items: Sequence[Any]) -> str:
    """Wrapped between its items, never inside one."""
    lines = [""]
    for item in map(literal, items):
        lines += [""] * (len(lines[-1]) + len(item) > _WIDTH)
        lines[-1] += f"{item}, "
    if not lines[1:]:
        return f"{name} = [{lines[0].removesuffix(', ')}]\n"
    return f"{name} = [\n" + textwrap.indent("\n".join(map(str.rstrip, lines)), "    ") + "\n]\n"
