// The rules of Alternator.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

enum Color { BLACK, WHITE };

// A cherry, or PASS. A cell is 8 * rank + file on a board of any size: a1 is 0, a2 is 8.
struct Move {
  int pit, root;

  bool operator==(const Move&) const = default;

  std::string name() const {
    if (pit == root) return "pass";
    return {char('a' + pit % 8), char('1' + pit / 8), char('a' + root % 8), char('1' + root / 8)};
  }
};

constexpr Move PASS{0, 0};

struct Position {
  int width = 8, height = 8;
  // Per cell, the size of the tree rooted there; 0 under a pit and off the board.
  std::array<std::uint8_t, 64> sizes{};
  Color turn = BLACK;
  int passes = 0;  // How many passes in a row led here.

  static Position start(int width, int height) {
    Position position{width, height};
    for (int cell = 0; cell < 64; cell++) position.sizes[cell] = cell % 8 < width && cell / 8 < height;
    return position;
  }

  bool is_over() const { return passes == 2; }
  bool last_was_pass() const { return passes > 0; }

  int score(Color color) const {
    int total = 0;
    for (int cell = 0; cell < 64; cell++) total += (cell % 8 + cell / 8) % 2 == color ? sizes[cell] : 0;
    return total;
  }

  // The score of the player to move minus the opponent's.
  int lead() const { return 2 * score(turn) - width * height; }

  // In the referee's order, which ends with the pass.
  std::vector<Move> legal_moves() const {
    std::vector<Move> moves;
    if (is_over()) return moves;
    moves.reserve(225);
    for (int x = 0; x < width; x++) {
      for (int y = 0; y < height; y++) {
        const int neighbours[4][2] = {{x - 1, y}, {x, y - 1}, {x, y + 1}, {x + 1, y}};
        for (auto [to_x, to_y] : neighbours) {
          if (to_x < 0 || to_x >= width || to_y < 0 || to_y >= height) continue;
          int pit = 8 * y + x, root = 8 * to_y + to_x;
          if (sizes[root] > 0 && sizes[pit] >= sizes[root]) moves.push_back({pit, root});
        }
      }
    }
    moves.push_back(PASS);
    return moves;
  }

  // Returns the position after one of legal_moves, and leaves this one as it is.
  Position play(Move move) const {
    Position next = *this;
    next.turn = turn == BLACK ? WHITE : BLACK;
    next.passes = move == PASS ? passes + 1 : 0;
    if (move != PASS) {
      next.sizes[move.root] += sizes[move.pit];
      next.sizes[move.pit] = 0;
    }
    return next;
  }
};
