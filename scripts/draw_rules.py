"""Draws the pictures in docs/pictures/ from the engine: python scripts/draw_rules.py"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.game import Color, Forest, cell_name, cell_owner

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "pictures"
CELL, MARGIN, CAPTION = 30, 24, 44
# Every picture brings its own paper, so that it reads the same on a light or a dark page.
PAPER, INK, FAINT, LAST_MOVE = "#faf7f0", "#1f2328", "#656d76", "#c81e3c"
SQUARE = {Color.BLACK: "#b4a07e", Color.WHITE: "#eee3cb"}
TREE = {Color.BLACK: INK, Color.WHITE: "#ffffff"}


@dataclass(frozen=True)
class Panel:
    caption: str
    moves: str
    side: int = 8


STRIPS = {
    "first-moves": [
        Panel("1. Black plays e4d4", "e4d4"),
        Panel("2. White plays d4d5", "e4d4 d4d5"),
        Panel("3. Black plays d5d6", "e4d4 d4d5 d5d6"),
    ],
    "joining": [
        Panel("Trees of 3 and 2", "a2a3 a3b3 d3c3", side=5),
        Panel("b3c3 joins them", "a2a3 a3b3 d3c3 b3c3", side=5),
        Panel("c3c4 takes it all", "a2a3 a3b3 d3c3 b3c3 c3c4", side=5),
    ],
    "safe-tree": [
        Panel("a2 can still move", "b1b2 b2a2", side=5),
        Panel("a2a1 is final", "b1b2 b2a2 a2a1", side=5),
    ],
}


def text(x: float, y: float, words: object, size: int, fill: str, weight: int = 400) -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size}" font-weight="{weight}" fill="{fill}">'
        f"{words}</text>"
    )


def draw_panel(panel: Panel) -> Iterator[str]:
    side = panel.side
    forest = Forest.from_moves(panel.moves.split(), side, side)
    position = forest.position
    centres = [
        ((cell % side + 0.5) * CELL, (side - cell // side - 0.5) * CELL) for cell in range(side**2)
    ]
    for cell, (x, y) in enumerate(centres):
        yield (
            f'<rect x="{x - CELL / 2:g}" y="{y - CELL / 2:g}" width="{CELL}" height="{CELL}" '
            f'fill="{SQUARE[cell_owner(cell, side)]}"/>'
        )
        file, rank = tuple(cell_name(cell, side))
        if rank == "1":
            yield text(x, side * CELL + 13, file, 11, FAINT)
        if file == "a":
            yield text(-9, y + 4, rank, 11, FAINT)
    for pit, root in forest.stems:
        (x, y), (to_x, to_y) = centres[pit], centres[root]
        ink = LAST_MOVE if (pit, root) == forest.stems[-1] else INK
        yield f'<path d="M{x:g} {y:g}L{to_x:g} {to_y:g}" stroke="{ink}" stroke-width="3"/>'
        yield f'<circle cx="{x:g}" cy="{y:g}" r="6" fill="{ink}"/>'
    for cell, size in enumerate(position.sizes):
        if size > 1:
            (x, y), owner = centres[cell], cell_owner(cell, side)
            yield f'<circle cx="{x:g}" cy="{y:g}" r="11" fill="{TREE[owner]}" stroke="{INK}"/>'
            yield text(x, y + 4.5, size, 13, TREE[owner.other], weight=700)
    score = f"Black {position.score(Color.BLACK)}, White {position.score(Color.WHITE)}"
    yield text(side * CELL / 2, side * CELL + 34, panel.caption, 14, INK, weight=600)
    yield text(side * CELL / 2, side * CELL + 52, score, 13, FAINT)


def draw_strip(panels: list[Panel]) -> str:
    step = panels[0].side * CELL + MARGIN * 3 // 2
    width, height = step * len(panels) + MARGIN // 2, step + CAPTION
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">',
        f"<title>{'; '.join(panel.caption for panel in panels)}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
    ]
    for index, panel in enumerate(panels):
        lines += [
            f'<g transform="translate({MARGIN + index * step} 16)">',
            *draw_panel(panel),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>", ""])


if __name__ == "__main__":
    for name, panels in STRIPS.items():
        (PICTURES / f"{name}.svg").write_text(draw_strip(panels))
