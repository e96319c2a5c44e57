"""The page that most people would write."""

import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler


@st.cache_data
def compute_scores(file):
    table = pd.read_csv(file)
    scores = PCA().fit_transform(StandardScaler().fit_transform(table.select_dtypes("number")))
    return pd.DataFrame({"PC1": scores[:, 0], "PC2": scores[:, 1], "kind": table["kind"]})


if file := st.sidebar.file_uploader("Table"):
    st.plotly_chart(px.scatter(compute_scores(file), x="PC1", y="PC2", color="kind"))
