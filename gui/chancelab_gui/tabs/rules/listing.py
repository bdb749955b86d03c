"""The rules as marked-up pieces of text. Pygments is slow to start, so a worker does this; it needs no Qt."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from chancelab.model.trial import DRAWS
from chancelab.runners.source_code import rules_source
from chancelab.sources.catalogue import find_puzzle

_MOST_LINES = 600


def listing(ref: str) -> list[tuple[str, str]]:
    """Pairs of a look and the text that has it."""
    puzzle = find_puzzle(ref)
    source, file = puzzle.origin.rules_text(), None
    for excerpt in () if source else rules_source(puzzle):
        if excerpt.file != file:
            source += f"# {Path(excerpt.file).name}\n"
        source += excerpt.text + "\n"
        file = excerpt.file
    pieces = _pieces("".join(source.splitlines(keepends=True)[:_MOST_LINES]))
    return [
        (look, "".join(word for _, word in run)) for look, run in groupby(pieces, key=lambda piece: piece[0])
    ]


def _pieces(source: str) -> Iterator[tuple[str, str]]:
    from pygments.lexers.python import PythonLexer
    from pygments.token import Token, is_token_subtype

    looks = {
        Token.Keyword: "keyword",
        Token.Operator.Word: "keyword",
        Token.Name.Function: "function",
        Token.Name.Builtin: "builtin",
        Token.Literal.Number: "number",
        Token.Literal.String: "string",
        Token.Comment: "comment",
    }
    tokens = list(PythonLexer(stripnl=False).get_tokens(source))
    words = [word for _, word in tokens]
    starts = [at for at in range(len(words) - 2) if words[at : at + 2] == ["trial", "."]]
    draws = {at + part for at in starts if words[at + 2] in (*DRAWS, "given") for part in range(3)}
    for index, (kind, word) in enumerate(tokens):
        usual = next((look for family, look in looks.items() if is_token_subtype(kind, family)), "plain")
        yield "draw" if index in draws else usual, word
