"""Three ways to shrink a molecule, each trained on MUTAG to pool once."""

from nrl_core.base.record import Record
from nrl_core.inside.inspection import Drawing, PoolingLevel, pooling_levels
from nrl_core.lessons.study import Recipe, Study, bundled
from nrl_core.runs.run import Run

RECIPES = {
    "diffpool": Recipe("mutag", "diffpool", {"epochs": 40, "levels": 1, "link_weight": 3, "balance": True}),
    "sagpool": Recipe("mutag", "sagpool", {"epochs": 40, "architecture": "global"}),
    "sortpool": Recipe("mutag", "sortpool", {"epochs": 40}),
}


def pool(algorithm: str, ratio: float, seed: int = 0) -> Record:
    recipe = RECIPES[algorithm].using(ratio=ratio, seed=seed)
    inside = {f"inside_{name}": array for name, array in recipe.train().inside.items()}
    return Record(facts={"explore": recipe.address}, arrays=inside)


def pooled(record: Record, molecule: int, drawing: Drawing) -> PoolingLevel:
    return pooling_levels(Run("", bundled("mutag"), record), molecule, drawing)[0]


POOL = Study(pool, {"algorithm": tuple(RECIPES), "ratio": (0.15, 0.25, 0.5, 0.75)}, quick=False)
