"""The words that head a column or a row of totals."""

import re

from chancelab.parsing import normal_name

# These match what `heading_of` gives.
COUNT_HEADER = re.compile(
    r"counts?|freq(uency|uencies|\.)?|tally|times|n|f|how-(many|often).*|occurrences|anzahl|häufigkeit"
    r"|effectifs?|frecuencia|((number|no\.?)-of-)?(pupils|students|people|groups|results|trials|times)"
)
VALUE_HEADER = re.compile(r"(value|result|outcome|score|face|x)s?")
INDEX_HEADER = re.compile(
    r"(trial|pupil|student|group|team|pair|table)(-(no\.?|number|#|id|name))?|((first|last)-|sur)?name"
    r"|id|no\.|nr\.?|#|index|date|timestamp|class|set-aside"
)
SUMMARY = re.compile(
    r"((grand-|sub-?)?totals?|sum|summe|gesamt|altogether|mean|average|avg|median|mode|m(in|ax)imum)(-.*)?"
)


def heading_of(text: str) -> str:
    return normal_name(text[:200].rstrip(": ").lstrip("'"))
