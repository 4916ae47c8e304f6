"""The compiled engine for take-and-break games. docs/heap-engine.md explains its methods."""

from nimber._heaps.engine.classes import RareHeaps
from nimber._heaps.engine.run import HeapRun

__all__ = ["HeapRun", "RareHeaps"]
