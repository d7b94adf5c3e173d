package bot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rules of Alternator.
 *
 * @param sizes per cell, the size of the tree rooted there; 0 under a pit and off the board
 * @param passes how many passes in a row led here
 */
record Position(int width, int height, byte[] sizes, Color turn, int passes) {
  private static final int[][] STEPS = {{-1, 0}, {0, -1}, {0, 1}, {1, 0}};

  static Position start(int width, int height) {
    byte[] sizes = new byte[64];
    for (int y = 0; y < height; y++) Arrays.fill(sizes, 8 * y, 8 * y + width, (byte) 1);
    return new Position(width, height, sizes, Color.BLACK, 0);
  }

  boolean isOver() {
    return passes == 2;
  }

  boolean lastWasPass() {
    return passes > 0;
  }

  int score(Color color) {
    int score = 0;
    for (int cell = 0; cell < 64; cell++) {
      if ((cell % 8 + cell / 8) % 2 == color.ordinal()) score += sizes[cell];
    }
    return score;
  }

  /** The score of the player to move minus the opponent's. */
  int lead() {
    return 2 * score(turn) - width * height;
  }

  /** In the referee's order, which ends with the pass. */
  List<Move> legalMoves() {
    List<Move> moves = new ArrayList<>();
    if (isOver()) return moves;
    for (int x = 0; x < width; x++) {
      for (int y = 0; y < height; y++) {
        for (int[] step : STEPS) {
          int toX = x + step[0], toY = y + step[1];
          if (toX < 0 || toX >= width || toY < 0 || toY >= height) continue;
          int pit = 8 * y + x, root = 8 * toY + toX;
          if (sizes[root] > 0 && sizes[pit] >= sizes[root]) moves.add(new Move(pit, root));
        }
      }
    }
    moves.add(Move.PASS);
    return moves;
  }

  /** Returns the position after one of legalMoves, and leaves this one as it is. */
  Position play(Move move) {
    if (move.isPass()) return new Position(width, height, sizes, turn.other(), passes + 1);
    byte[] next = sizes.clone();
    next[move.root()] += next[move.pit()];
    next[move.pit()] = 0;
    return new Position(width, height, next, turn.other(), 0);
  }

  // A record would compare the array by identity, which is of no use in a transposition table.
  @Override
  public boolean equals(Object other) {
    return other instanceof Position that
        && turn == that.turn
        && passes == that.passes
        && width == that.width
        && Arrays.equals(sizes, that.sizes);
  }

  @Override
  public int hashCode() {
    return 8 * Arrays.hashCode(sizes) + 2 * passes + turn.ordinal();
  }
}
