"""Solve two-player games with no chance and nothing hidden."""

__version__ = "0.1.0"
