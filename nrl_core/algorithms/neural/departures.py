"""The ways in which several node networks differ from their papers."""

from nrl_core.method import Departure

AVERAGED_WEIGHTS = Departure(
    "The result uses a running mean of the weights over recent epochs, which is steadier. The paper uses the weights "
    "as they are.",
    off={"weight_averaging": 0},
)
SCALED_FEATURES = Departure(
    "Features are freed of their units first: measurements are standardised, and each row of words gets length 1."
)
SPECTRAL_INPUT = Departure(
    "A graph without features gets a spectral embedding and the degree as its input, and that does much of the work "
    "before any training. To see the network alone, start from identity."
)
STRUCTURE_BESIDE_FEATURES = Departure(
    "Where nodes have only a few features, the spectral embedding may be read beside them or, if that wins a trial on "
    "validation labels, in their place. The paper reads the features alone.",
    off={"start_from": "features"},
)
UNDIRECTED = Departure("Edges count in both directions.")
BEST_EPOCH = Departure("Training runs for all its epochs, and keeps the one with the best validation accuracy.")

OF_ENCODERS = (AVERAGED_WEIGHTS, STRUCTURE_BESIDE_FEATURES, SPECTRAL_INPUT, SCALED_FEATURES, UNDIRECTED)
OF_CLASSIFIERS = (*OF_ENCODERS, BEST_EPOCH)
