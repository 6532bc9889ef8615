"""Kipf and Welling's graph convolution (their Eq. 2), and the network made of it (Eq. 9).

1. Ã = A + I, so that each node hears from itself too.
2. Â = D̃^-½ Ã D̃^-½, where D̃ holds the row sums of Ã. Both steps are done once, by `shared.operators.normalised`.
3. H' = ReLU(Â H W) for each hidden layer, starting from H = X.
4. Z = softmax(Â H W) for the last, with cross-entropy on the labelled nodes (Eq. 10, in `shared.classifier`).
"""

from torch import Tensor

from nrl_core.algorithms.neural.shared.layers import Layer
from nrl_core.algorithms.neural.shared.network import BasicGNN
from nrl_core.backends.sparse import Rows, Sparse, convolve


class GCNLayer(Layer):
    def forward(self, H: Rows, A_hat: Sparse) -> Tensor:
        W, b = self.weight, self.bias
        return convolve(A_hat, H, W, b)

    def aggregated(self, H: Tensor, A_hat: Sparse) -> Tensor:
        return A_hat @ H


class GCNNetwork(BasicGNN):
    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        return GCNLayer(inputs, outputs)
