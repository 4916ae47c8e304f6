"""Plain records as text, JSON, HTML, SVG and plots."""
