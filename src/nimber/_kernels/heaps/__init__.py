"""The kernels of the heap engine."""
