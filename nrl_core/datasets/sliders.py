"""The settings of the generated sets."""

from nrl_core.parameters import Parameters, number

SEED_HELP = "Another number draws other data of the same kind."


class Communities(Parameters):
    size: int = number(300, 30, 20_000, "How many nodes there are.", main=True, log=True, label="Nodes")
    communities: int = number(4, 2, 12, "How many groups the nodes are divided into.", main=True)
    mixing: float = number(0.12, 0, 0.9, "The share of edges that run between groups.", main=True)
    degree: int = number(8, 2, 40, "About how many neighbours a node has.")
    signal: float = number(0.5, 0, 2, "How well a node's features betray its group; at 0 they are pure noise.")
    data_seed: int = number(0, 0, 9999, SEED_HELP)


class MirroredRoles(Parameters):
    copies: int = number(4, 2, 30, "How many times the same neighbourhood is repeated.", main=True)
    group_size: int = number(6, 4, 20, "How many nodes each clique and each star has.", main=True)
    noise: float = number(0, 0, 0.5, "Random edges to add, as a share of all edges; they spoil the mirror.", main=True)
    data_seed: int = number(0, 0, 9999, SEED_HELP)


class TwoTruths(Parameters):
    circle_links: int = number(
        6, 2, 10, "How tightly each circle is knit; this tips the balance between circles and markets.", main=True
    )
    noise: float = number(0, 0, 0.5, "Random edges to add, as a share of all edges; they blur both.", main=True)
    data_seed: int = number(0, 0, 9999, SEED_HELP)


class Rings(Parameters):
    rings: int = number(4, 2, 12, "How many rings there are.", main=True)
    ring_size: int = number(24, 6, 100, "How many nodes each ring has.", main=True)
    noise: float = number(0, 0, 0.5, "Random edges to add, as a share of all edges; they are shortcuts.", main=True)
    data_seed: int = number(0, 0, 9999, SEED_HELP)


class FriendsAndRivals(Parameters):
    people: int = number(600, 60, 3000, "How many people there are, besides friends and rivals.", main=True, log=True)
    data_seed: int = number(0, 0, 9999, SEED_HELP)


class Hierarchies(Parameters):
    graphs: int = number(240, 30, 3000, "How many graphs there are.", main=True, log=True)
    motif_size: int = number(5, 5, 12, "About how many nodes each clique, ring and star has.", main=True)
    noise: float = number(0, 0, 0.3, "Random edges to add to each graph, as a share of its edges.", main=True)
    data_seed: int = number(0, 0, 9999, SEED_HELP)


SLIDERS: dict[str, type[Parameters]] = {
    "communities": Communities,
    "mirrored_roles": MirroredRoles,
    "two_truths": TwoTruths,
    "rings": Rings,
    "friends_and_rivals": FriendsAndRivals,
    "hierarchies": Hierarchies,
}
