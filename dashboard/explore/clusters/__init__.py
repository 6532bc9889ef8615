"""The Clusters tab: groups by the vectors or by the edges, who links them, and what the vectors know."""
