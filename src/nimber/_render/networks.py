"""Pictures of small graphs, as text and as SVG."""

import html
import math
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass

MOST_VERTICES = 32
_RADIUS = 12
_SPACING = 40


@dataclass(frozen=True)
class Network:
    """Each vertex with its neighbours. The vertices stand in a circle."""

    neighbours: Mapping[Hashable, Collection[Hashable]]

    def text(self) -> str:
        return "\n".join(
            f"{vertex!a}: {', '.join(map(ascii, beside)) or '-'}"
            for vertex, beside in self.neighbours.items()
        )

    def svg(self) -> str:
        count = len(self.neighbours)
        ring = _SPACING * max(count, 4) / math.tau
        centre = round(ring + _SPACING)
        places = {
            vertex: (
                round(centre + ring * math.sin(math.tau * at / count)),
                round(centre - ring * math.cos(math.tau * at / count)),
            )
            for at, vertex in enumerate(self.neighbours)
        }
        edges = [
            '<line x1="{}" y1="{}" x2="{}" y2="{}" stroke="#888"/>'.format(*start, *places[other])
            for vertex, start in places.items()
            for other in self.neighbours[vertex]
            if start < places[other]
        ]
        vertices = [
            f'<circle cx="{x}" cy="{y}" r="{_RADIUS}" fill="#cfe0f7" stroke="#3b7dd8"/>'
            f'<text x="{x}" y="{y + 4}" text-anchor="middle" font-size="12">'
            f"{html.escape(str(vertex))}</text>"
            for vertex, (x, y) in places.items()
        ]
        side = 2 * centre
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
            f'viewBox="0 0 {side} {side}" role="img" aria-label="a graph of {count} vertices">'
            f"{''.join(edges + vertices)}</svg>"
        )
