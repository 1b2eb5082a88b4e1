"""The Streamlit shell and the widgets that pages share."""
