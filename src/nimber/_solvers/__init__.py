"""Solvers for any rule, one algorithm a file."""
