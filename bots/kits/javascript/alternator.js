// The rules of Alternator, seeded random numbers, and a time budget.

const PASS = "pass";
const FILES = "abcdefgh";
const cherriesBySize = new Map();

// Every move on the board, in the referee's order, with the cells of its pit and root.
function cherries(width, height) {
  const size = `${width}x${height}`;
  if (!cherriesBySize.has(size)) {
    const found = new Map();
    for (let x = 0; x < width; x++) {
      for (let y = 0; y < height; y++) {
        for (const [toX, toY] of [[x - 1, y], [x, y - 1], [x, y + 1], [x + 1, y]]) {
          if (toX < 0 || toX >= width || toY < 0 || toY >= height) continue;
          const move = `${FILES[x]}${y + 1}${FILES[toX]}${toY + 1}`;
          found.set(move, { pit: y * width + x, root: toY * width + toX });
        }
      }
    }
    cherriesBySize.set(size, found);
  }
  return cherriesBySize.get(size);
}

function other(color) {
  return color === "black" ? "white" : "black";
}

class Position {
  // sizes: per cell (a1, b1, ...), the size of the tree rooted there, or 0 under a pit.
  // turn: "black" or "white". passes: how many passes in a row led here.
  constructor(width, height, sizes, turn, passes) {
    Object.assign(this, { width, height, sizes, turn, passes });
  }

  static start(width = 8, height = 8) {
    return new Position(width, height, Array(width * height).fill(1), "black", 0);
  }

  get isOver() {
    return this.passes === 2;
  }

  get lastWasPass() {
    return this.passes > 0;
  }

  // The score of the player to move minus the opponent's.
  get lead() {
    return 2 * this.score(this.turn) - this.sizes.length;
  }

  get legalMoves() {
    if (this.isOver) return [];
    const moves = [];
    for (const [move, cherry] of cherries(this.width, this.height)) {
      if (this.#allows(cherry)) moves.push(move);
    }
    return [...moves, PASS];
  }

  score(color) {
    let black = 0;
    this.sizes.forEach((size, cell) => {
      if (((cell % this.width) + Math.floor(cell / this.width)) % 2 === 0) black += size;
    });
    return color === "black" ? black : this.sizes.length - black;
  }

  // Returns a new position, and leaves this one as it is.
  play(move) {
    const { width, height, turn } = this;
    if (this.isOver) throw new Error("the game is over");
    if (move === PASS) return new Position(width, height, this.sizes, other(turn), this.passes + 1);
    const cherry = cherries(width, height).get(move);
    if (!cherry || !this.#allows(cherry)) throw new Error(`${move} is not a legal move`);
    const sizes = this.sizes.slice();
    sizes[cherry.root] += sizes[cherry.pit];
    sizes[cherry.pit] = 0;
    return new Position(width, height, sizes, other(turn), 0);
  }

  #allows({ pit, root }) {
    return this.sizes[root] > 0 && this.sizes[pit] >= this.sizes[root];
  }
}

// Like Math.random, but the same seed gives the same numbers: a counter, scrambled.
function seededRandom(seed) {
  let counter = seed;
  return () => {
    counter = (counter + 0x9e3779b9) >>> 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

// Milliseconds that are safe to spend on this move, with some kept back for the answer's way.
function budgetMs(position, { timeLeftMs, incrementMs, perMove }) {
  if (perMove) return Math.max(0, 0.8 * (timeLeftMs - 17));
  const spare = Math.max(0, timeLeftMs - 50);
  const movesToGo = 2 + position.sizes.filter(Boolean).length / 3;
  return Math.min(spare / movesToGo + 0.75 * incrementMs, spare / 2);
}

module.exports = { PASS, Position, budgetMs, seededRandom };
