"""Parameters as people see them in the window: by their labels, and with chances as percentages."""

import re
from collections.abc import Sequence
from typing import Any

from chancelab.model.params import Parameter, Probability
from chancelab.parsing import number_text

_QUOTED = r"(?<!\w)'[^']*'|“[^”]*”"
_BEFORE_A_NOUN = re.compile(r"\b(?:the|an?|each|every|many|more|fewer|no|[0-9]+) $", re.IGNORECASE)
_AFTER_A_NAME = re.compile(r"$|[^ ]| (?:\W|(?:must|and|or|is|cannot|may|should|needs|has|plus|times)\b)")


def as_typed(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter, Probability) and "/" not in (text := number_text(100 * value)):
        return f"{text}%"
    return parameter.text(value)


def with_labels(message: str, parameters: Sequence[Parameter]) -> str:
    """A name that serves as an ordinary word, as in "the dice" or "a tie", stays. So does what is quoted."""
    for parameter in parameters:
        if message.startswith(f"{parameter.name} must be {parameter.allowed}"):
            return f"“{parameter.title}”{message.removeprefix(parameter.name)}"
    titles = {parameter.name: parameter.title for parameter in parameters}

    def reworded(found: re.Match[str]) -> str:
        word, before, after = found[0], message[: found.start()], message[found.end() :]
        name = word.strip("'")
        if name not in titles:
            return word
        is_noun = word.isalpha() and _BEFORE_A_NOUN.search(before) and not after.startswith(" (")
        is_article = word in ("a", "A") and not _AFTER_A_NAME.match(after)
        return word if is_noun or is_article else f"“{titles[name]}”"

    return re.sub(rf"{_QUOTED}|(?<![\w'’])\w+", reworded, message)
