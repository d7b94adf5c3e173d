const { Position } = require("./alternator");

function perft(position, depth) {
  if (depth === 0) return 1;
  return position.legalMoves.reduce((sum, move) => sum + perft(position.play(move), depth - 1), 0);
}

for (const line of require("node:fs").readFileSync(0, "utf8").trim().split("\n")) {
  const [width, height, depth, ...moves] = line.split(" ");
  const position = moves.reduce((before, move) => before.play(move), Position.start(+width, +height));
  const scores = [position.score("black"), position.score("white"), position.lead];
  console.log([perft(position, +depth), ...scores, ...position.sizes, ...position.legalMoves].join(" "));
}
