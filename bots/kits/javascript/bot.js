const { PASS } = require("./alternator");
const { run } = require("./client");

// Returns a move or [move, comment]. This one takes whatever scores most right now.
function choose(position, turn) {
  if (position.lastWasPass && position.lead > 0) return [PASS, "passing wins"];
  const moves = position.legalMoves;
  // To pass while behind is to lose, so this bot plays a cherry while there is one.
  if (moves.length > 1) moves.pop();
  const leads = moves.map((move) => -position.play(move).lead);
  const best = Math.max(...leads);
  const ties = moves.filter((_, index) => leads[index] === best);
  return [ties[Math.floor(turn.random() * ties.length)], `lead ${best}`];
}

run(choose);
