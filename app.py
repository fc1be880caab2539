"""The entry point. Every page sets itself up, because a deep link may skip this file."""

import streamlit as st

st.switch_page("pages/1_Inspect.py", query_params=st.query_params.to_dict())
