"""The column names that people and tools use, each list in order of preference. They are hints: values decide."""

import re
from collections.abc import Iterable, Sequence


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


SURE_ENDS = (("source", "target"), ("from", "to"), ("src", "dst"))
ENDS = SURE_ENDS + tuple(
    (pair.partition("/")[0], pair.partition("/")[2])
    for pair in _words(
        "source/destination source/dest src/dest src/tgt src/trg src/target origin/destination origin/dest "
        "sender/recipient sender/receiver citing/cited follower/followee follower/followed parent/child ego/alter "
        "head/tail subject/object start/end u/v i/j"
    )
)
WEIGHTS = _words(
    "weight weights edgeweight combinedscore value strength score count w wt n freq frequency amount similarity rating"
)
TIMES = _words("timestamp datetime time date year ts t since when created month day")
NOT_WEIGHTS = re.compile(r"time|date|year|month|day|^ts?$|id$|index|^key$|layer|dist|length|cost|book|season|episode")
EDGE_CLASSES = _words("class edgeclass edgelabel label relation relationship interaction edgetype type kind category")
IDS = _words("id nodeid node vertex index key name sharedname")
ID_WORDS = _words("id uid uuid suid index idx key pk zip zipcode postcode")
NAMES = _words("name label displayname fullname title")
CLASSES = _words(
    "class label labels groundtruth gt category group community club cluster modularityclass classlabel department"
)
MAYBE_CLASSES = _words("value target type y kind")
SIDES = _words("bipartite side mode type kind")
TOTALS = _words("total totals grandtotal sum")
DRAWING = _words("x y z r g b a w h size color colour fill shape width height index vx vy fx fy")
"""Attributes that a graph editor adds. Colours often repeat the class, so they must not become features."""
BOOKKEEPING = _words("selected bipartite")
OWN_RESULTS = _words("predictedlabel predictedclass mapx mapy mapz layoutx layouty outlierscore")
"""What our exports add to a node table. A trained model has seen the labels, so none of it may become an input."""
RESULTS = _words("split cluster degree x y z pagerank betweenness community side")
"""These too, but they are ours only beside one of the above."""
KINDS = (
    _words(
        "user person people customer client member author actor student employee friend manager patient player woman "
        "man reviewer director character partner colleague buyer voter"
    ),
    _words(
        "item movie film product book song track album game business restaurant recipe anime isbn sku asin artist show"
    ),
    _words("paper article publication document reference post page repo repository patent"),
    _words("event course club committee project company organisation organization board group team venue"),
    _words("gene protein"),
    _words("disease phenotype"),
    _words("drug compound"),
    _words("tag word keyword topic skill genre ingredient"),
    _words("plant"),
    _words("pollinator"),
)
"""Words for one kind of thing. Only headings can tell that user 1 is not film 1 where both are numbered from 1."""


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def words(name: str) -> list[str]:
    """`:START_ID(Person)` and `startId2` in their parts, in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def stem(name: str) -> str:
    """What a column is of: `user` for `userId`, `USER_NAME` and `user2`."""
    return re.sub(r"(?<=.)(node|vertex|id|name|index|\d)+$", "", plain(name))


def kind(name: str) -> int | None:
    """The number of the kind of thing that a heading names, by its last telling word."""
    parts = [part.removesuffix("s") for part in (stem(name), *reversed(words(name)))]
    return next((at for part in parts for at, group in enumerate(KINDS) if {part, part + "s"} & set(group)), None)


def is_id(name: str) -> bool:
    return plain(name) in IDS or any(word in ID_WORDS for word in words(name)[-1:])


def is_time(name: str) -> bool:
    return plain(name) in TIMES or any(word in TIMES and len(word) > 2 for word in words(name))


def find(columns: Iterable[str], known: Sequence[str]) -> list[str]:
    """The columns with a known name, the best first."""
    return sorted((column for column in columns if plain(column) in known), key=lambda name: known.index(plain(name)))


def find_ends(columns: Sequence[str], pairs: Sequence[tuple[str, str]] = ENDS) -> tuple[str, str] | None:
    """The source and target by name: `From`, `source_id` and `FromNodeId` all count."""
    stems = {re.sub(r"(node|vertex|id|name|index)+$", "", plain(column)): column for column in reversed(columns)}
    stems |= {plain(column): column for column in reversed(columns)}
    return next(((stems[source], stems[target]) for source, target in pairs if {source, target} <= stems.keys()), None)


def find_twins(columns: Sequence[str]) -> tuple[str, str] | None:
    """Two columns such as `node1` and `node2`, or `Gene A` and `Gene B`."""
    names = {plain(column): column for column in columns}
    for name, column in names.items():
        twin = name[:-1] + {"1": "2", "a": "b"}.get(name[-1:], "?")
        if twin in names and name[:-1].isalpha():
            return column, names[twin]
    return None


def are_ends(source: str, target: str) -> bool:
    """Whether two headings differ only as a source's and a target's do, like `from_account` and `to_account`."""
    if (source, target) in (find_ends([source, target]), find_twins([source, target])):
        return True
    first, second = words(source), words(target)
    differing = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    return len(first) == len(second) and len(differing) == 1 and differing[0] in (*ENDS, ("1", "2"), ("a", "b"))
