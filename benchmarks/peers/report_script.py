"""The script that most people would write."""

import sys

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1]).select_dtypes("number")
pca = PCA().fit(StandardScaler().fit_transform(table))
print(pca.explained_variance_ratio_, pca.components_[:3])
