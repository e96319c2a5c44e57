"""Principal component analysis on numpy alone: arrays in, arrays out."""

from pca_core.fitting import fit
from pca_core.model import Convention, Model, Scale

__all__ = ["Convention", "Model", "Scale", "fit"]
