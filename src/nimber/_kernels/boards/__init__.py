"""Kernels for board games: one pruned search for Cram and Node Kayles, and a sweep for Chomp.

The search inlines the other modules. Numba's cache watches only the kernel's own file, so touch
search.py after changing one of them.
"""
