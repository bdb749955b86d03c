"""Words as small integers: their places in the sorted vocabulary of the rules.

Comparing, indexing and hashing need no more. Anything that makes new text turns a word into Numba's string.
"""

import hashlib
import itertools
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_cast, lower_constant
from numba.core.typeconv import Conversion
from numba.extending import (
    box,
    intrinsic,
    lower_builtin,
    models,
    overload_method,
    register_model,
    type_callable,
    typeof_impl,
)

from chancelab.runners.simulate.native.overloads import CAREFUL, by_type, extend
from chancelab.runners.simulate.native.sequences import I64, Row

_COMPARISONS = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}


class Vocabulary:
    """It grows while the rules are rewritten, and is closed by the first use of its `type`."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = set(words)

    def word(self, text: str) -> "Word":
        self.words.add(text)
        return Word(text, self)

    @cached_property
    def type(self) -> "WordType":
        return WordType(tuple(sorted(self.words.union(*self.words))))


@dataclass(frozen=True)
class Word:
    text: str
    vocabulary: Vocabulary

    def __repr__(self) -> str:
        return f"Word({self.text!r})"


class WordType(Row, types.Hashable):
    def __init__(self, vocabulary: tuple[str, ...]) -> None:
        self.vocabulary, self.places = vocabulary, {word: place for place, word in enumerate(vocabulary)}
        super().__init__(f"Word{hashlib.sha256(ascii(vocabulary).encode()).hexdigest()[:16]}")

    @property
    def dtype(self) -> "WordType":
        return self

    def look_up(self, builder: Any, name: str, numbers: list[int], index: Any) -> Any:
        table = builder.module.globals.get(f"{self.name}.{name}")
        table = table or cgutils.global_constant(
            builder, f"{self.name}.{name}", ir.Constant.literal_array([*map(I64, numbers), I64(0)])
        )
        return builder.load(builder.gep(table, [I64(0), index]))

    def emit_size(self, context: Any, builder: Any, value: Any) -> Any:
        return self.look_up(builder, "sizes", list(map(len, self.vocabulary)), value)

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        start = self.look_up(builder, "starts", [0, *itertools.accumulate(map(len, self.vocabulary))], value)
        letters = [self.places[letter] for word in self.vocabulary for letter in word]
        return self.look_up(builder, "letters", letters, builder.add(start, index))

    def unify(self, typing: Any, other: Any) -> Any:
        return types.unicode_type if is_text(other) else None

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == types.unicode_type else None


@register_model(WordType)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, I64)


typeof_impl.register(Word)(lambda word, _: word.vocabulary.type)
lower_constant(WordType)(lambda context, builder, kind, word: I64(kind.places[word.text]))


def is_text(kind: Any) -> bool:
    return isinstance(kind, WordType | types.UnicodeType | types.StringLiteral)


@lower_cast(WordType, types.UnicodeType)
def _spell(context: Any, builder: Any, kind: Any, text: Any, word: Any) -> Any:
    result, done = cgutils.alloca_once(builder, context.get_value_type(text)), builder.append_basic_block()
    switch = builder.switch(word, done)
    for spelling, place in kind.places.items():
        switch.add_case(I64(place), block := builder.append_basic_block())
        builder.position_at_end(block)
        builder.store(context.get_constant_generic(builder, text, spelling), result)
        builder.branch(done)
    builder.position_at_end(done)
    return builder.load(result)


@box(WordType)
def _as_object(kind: Any, word: Any, c: Any) -> Any:
    """Numba's dictionaries need this, to put a missing key in their `KeyError`."""
    return c.box(types.unicode_type, c.context.cast(c.builder, word, kind, types.unicode_type))


@intrinsic
def spelled(_: Any, value: Any) -> Any:
    """A word as a string. Anything else stays as it is."""
    result = types.unicode_type if is_text(value) else value

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        spelling = context.cast(builder, args[0], value, result)
        context.nrt.incref(builder, result, spelling)
        return spelling

    return result(value), emit


@intrinsic
def number_of(_: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, signature, args: args[0]


@intrinsic
def word_at(_: Any, like: Any, place: Any) -> Any:
    """The word with this place in the vocabulary of the word `like`."""
    return like(like, types.int64), lambda context, builder, signature, args: args[1]


def _comparing(op: Any, sign: str) -> None:
    @type_callable(op)
    def _(context: Any) -> Any:
        return lambda one, other: types.boolean if isinstance(one, WordType) and one == other else None

    lower_builtin(op, WordType, WordType)(
        lambda context, builder, signature, args: builder.icmp_signed(sign, *args)
    )

    @extend(op)
    def _(one: Any, other: Any) -> Any:
        if one == other or not any(isinstance(kind, WordType) for kind in (one, other)):
            return None
        if is_text(one) and is_text(other):
            return lambda one, other: op(spelled(one), spelled(other))
        differ = op is operator.ne
        is_number = any(isinstance(kind, types.Number | types.Boolean) for kind in (one, other))
        return (lambda one, other: differ) if is_number and sign in ("==", "!=") else None


for _op, _sign in _COMPARISONS.items():
    _comparing(_op, _sign)


@extend(hash)
def _hash(word: Any) -> Any:
    return (lambda word: number_of(word)) if isinstance(word, WordType) else None


@extend(str)
def _text(word: Any) -> Any:
    return (lambda word: spelled(word)) if isinstance(word, WordType) else None


@extend(operator.getitem)
def _slice(word: Any, part: Any) -> Any:
    if isinstance(word, WordType) and isinstance(part, types.SliceType):
        return lambda word, part: spelled(word)[part]
    return None


@extend(operator.add)
@extend(operator.iadd)
def _join(one: Any, other: Any) -> Any:
    if is_text(one) and is_text(other) and any(isinstance(kind, WordType) for kind in (one, other)):
        return lambda one, other: spelled(one) + spelled(other)
    return None


@by_type
def joined(between: Any, items: Any) -> Any:
    return lambda between, items: spelled(between).join([spelled(item) for item in items])


@by_type
def code_of(letter: Any) -> Any:
    return lambda letter: ord(spelled(letter))


def _pass_on(name: str) -> None:
    """Give words a method of strings."""

    def choose(word: Any, *given: Any) -> Any:
        arguments = ", ".join(f"spelled(given[{index}])" for index in range(len(given)))
        return eval(f"lambda word, *given: spelled(word).{name}({arguments})", globals())

    overload_method(WordType, name, jit_options=CAREFUL, strict=False)(choose)


for _name in (
    "endswith",
    "find",
    "isdigit",
    "islower",
    "isupper",
    "lower",
    "replace",
    "split",
    "startswith",
    "strip",
    "upper",
):
    _pass_on(_name)
