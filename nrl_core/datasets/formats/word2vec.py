"""word2vec's text format: a line with the number of vectors and their length, then an id and its numbers in each."""

import re
from itertools import takewhile

from nrl_core.datasets.files import File
from nrl_core.datasets.notes import Notes
from nrl_core.errors import InputError

_FIRST_LINE = re.compile(r"(\d{1,9}) (\d{1,9}) *\n")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|-?inf", re.IGNORECASE)
HEAD = 1 << 18


def dimensions(text: str) -> int:
    """The length of the vectors, or 0 for any other text. The first line is often wrong, and ids may hold spaces."""
    found = _FIRST_LINE.match(text)
    if not found:
        return 0
    count, stated = map(int, found.groups())
    lines = text[found.end() : HEAD].split("\n")
    rows = [line.split() for line in (lines if len(text) <= HEAD else lines[:-1])[:50] if line.strip()]
    numbers = [list(takewhile(_NUMBER.fullmatch, reversed(row[1:]))) for row in rows]
    if not rows or len(numbers[0]) < 2:
        return 0
    lengths = list(map(len, numbers))
    shortest = stated if 2 * lengths.count(stated) > len(lengths) else min(lengths)
    # Edges have a whole number in second place, so a fraction there shows vectors, whatever the first line says.
    if shortest > 1 and any(not each[shortest - 1].isdecimal() for each in numbers if len(each) >= shortest):
        return shortest
    fits = stated == len(rows[0]) - 1 and count == text.strip().count("\n")
    return stated if fits or (stated == len(numbers[0]) and not numbers[0][-1].isdecimal()) else 0


def with_tabs(file: File, notes: Notes) -> str:
    """The same lines with a tab before each number, and the first one empty."""
    length = dimensions(file.text)
    first, *lines = file.text.split("\n")
    rows = [line.rsplit(maxsplit=length) for line in lines]
    for number, row in enumerate(rows, 2):
        if row and (len(row) <= length or "\t" in row[0] or re.search(r" -?\d\.\d+$", row[0])):
            raise InputError(f"{file.name}, row {number}: it needs an id and {length} numbers, as the other rows have.")
    if first.split() != [str(count := sum(map(bool, rows))), str(length)]:
        notes.append(
            f"{file.name} has {count:,} vectors of {length} numbers, though its first line says “{first.strip()}”."
        )
    return "\n".join(["", *map("\t".join, rows)])
