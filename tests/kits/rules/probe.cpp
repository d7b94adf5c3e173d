#include <iostream>
#include <sstream>

#if __has_include("alternator.hpp")
#include "alternator.hpp"
#else
#define main bot_main
#include "bot.cpp"
#undef main
#endif

long perft(const Position& position, int depth) {
  if (depth == 0) return 1;
  long nodes = 0;
  for (Move move : position.legal_moves()) nodes += perft(position.play(move), depth - 1);
  return nodes;
}

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    int width, height, depth;
    words >> width >> height >> depth;
    Position position = Position::start(width, height);
    for (std::string word; words >> word;) {
      for (Move move : position.legal_moves()) {
        if (move.name() == word) position = position.play(move);
      }
    }
    std::cout << perft(position, depth) << ' ' << position.score(BLACK) << ' '
              << position.score(WHITE) << ' ' << position.lead();
    for (int index = 0; index < width * height; index++) {
      std::cout << ' ' << int(position.sizes[8 * (index / width) + index % width]);
    }
    for (Move move : position.legal_moves()) std::cout << ' ' << move.name();
    std::cout << '\n';
  }
}
