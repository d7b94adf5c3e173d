#include "client.hpp"

// This one takes whatever scores most right now.
Choice choose(const Position& position, Turn& turn) {
  if (position.last_was_pass() && position.lead() > 0) return {PASS, "passing wins"};
  std::vector<Move> moves = position.legal_moves();
  // To pass while behind is to lose, so this bot plays a cherry while there is one.
  if (moves.size() > 1) moves.pop_back();
  std::shuffle(moves.begin(), moves.end(), turn.random);
  auto lead_after = [&](Move move) { return -position.play(move).lead(); };
  Move best = *std::ranges::max_element(moves, {}, lead_after);
  return {best, "lead " + std::to_string(lead_after(best))};
}

int main() { return run(choose); }
