// Plays any legal move at once, over gRPC. It takes the place of the C++ kit's bot.cpp.
#include "client.hpp"

Choice choose(const Position& position, Turn& turn) {
  std::vector<Move> moves = position.legal_moves();
  return {moves[turn.random() % moves.size()]};
}

int main() { return run(choose); }
