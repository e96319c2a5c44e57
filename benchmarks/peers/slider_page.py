"""The least that a Streamlit page with a chart can do."""

import plotly.graph_objects as go
import streamlit as st

power = st.sidebar.slider("Power", 1, 2)
st.plotly_chart(go.Figure(go.Scatter(y=[x**power for x in range(20)], mode="markers")))
