"""The rules as they are played with a pencil: dots, stems, and trees found by walking them."""

from collections import Counter


class PaperGame:
    def __init__(self, width, height):
        self.cells = [(x, y) for y in range(height) for x in range(width)]
        self.stems = {}  # From each dot to the cell at the other end of its line.
        self.moves = []

    def root_of(self, cell):
        while cell in self.stems:
            cell = self.stems[cell]
        return cell

    def sizes(self):
        trees = Counter(map(self.root_of, self.cells))
        return {cell: trees[cell] for cell in self.cells}

    def cherries(self):
        sizes = self.sizes()
        undotted = [cell for cell in self.cells if cell not in self.stems]
        return {
            name(pit) + name(root): (pit, root)
            for pit in undotted
            for root in undotted
            if abs(pit[0] - root[0]) + abs(pit[1] - root[1]) == 1 and sizes[pit] >= sizes[root]
        }

    def legal_moves(self):
        return [] if self.moves[-2:] == ["pass", "pass"] else [*sorted(self.cherries()), "pass"]

    def play(self, move):
        if move != "pass":
            pit, root = self.cherries()[move]
            self.stems[pit] = root
        self.moves.append(move)

    def scores(self):
        dark = sum(sum(self.root_of(cell)) % 2 == 0 for cell in self.cells)
        return dark, len(self.cells) - dark


def name(cell):
    return f"{'abcdefgh'[cell[0]]}{cell[1] + 1}"
