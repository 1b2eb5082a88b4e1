"""A report as a Plotly figure, terminal text, Markdown or one HTML file."""
