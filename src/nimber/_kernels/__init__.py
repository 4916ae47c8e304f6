"""Numba code: arrays in, arrays out. Import a kernel only once a job needs it."""
