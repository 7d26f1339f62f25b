"""The ordinary model of patches: a mixture of Gaussians with full covariances."""

import numpy as np
from patches import Floats

ITERATIONS = 6
RIDGE = 0.02  # Of the patches' mean variance, added to every covariance.


def raw(patches: Floats) -> Floats:
    return patches.reshape(len(patches), -1)


def normalised(patches: Floats) -> Floats:
    centred = raw(patches) - raw(patches).mean(axis=1, keepdims=True)
    unit: Floats = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-3)
    return unit


class GaussianMixture:
    """Fitted by EM, with each patch given to its likeliest component."""

    def __init__(self, patches: Floats, components: int) -> None:
        ridge = RIDGE * patches.var(axis=0).mean() * np.eye(patches.shape[1])
        owners = np.arange(len(patches)) % components
        centres = patches[:components]
        for _ in range(ITERATIONS):
            owners = (2 * patches @ centres.T - (centres**2).sum(axis=1)).argmax(axis=1)
            centres = np.stack([patches[owners == owner].mean(axis=0) for owner in np.unique(owners)])
        for _ in range(ITERATIONS):
            self.components = []
            for own in (patches[owners == owner] for owner in np.unique(owners)):
                whitener = np.linalg.inv(np.linalg.cholesky(np.cov(own.T, bias=True) + ridge)).astype(np.float32)
                constant = np.log(len(own) / len(patches)) + np.log(whitener.diagonal()).sum()
                self.components.append((constant, own.mean(axis=0), whitener))
            owners = self.log_terms(patches).argmax(axis=0)

    def log_terms(self, patches: Floats) -> Floats:
        return np.stack([c - (((patches - mean) @ w.T) ** 2).sum(axis=1) / 2 for c, mean, w in self.components])

    def log_density(self, patches: Floats) -> Floats:
        total: Floats = np.logaddexp.reduce(self.log_terms(patches))
        return total
