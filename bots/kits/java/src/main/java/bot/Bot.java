package bot;

import java.util.Collections;
import java.util.List;

public class Bot {
  /** Returns a move and a comment, which may be empty. This one takes what scores most right now. */
  static Choice choose(Position position, Turn turn) {
    if (position.lastWasPass() && position.lead() > 0) return new Choice(Move.PASS, "passing wins");
    List<Move> moves = position.legalMoves();
    Collections.shuffle(moves, turn.random());
    // To pass while behind is to lose, so this bot plays a cherry while there is one.
    Move best = Move.PASS;
    int bestLead = position.lead();
    for (Move move : moves) {
      int lead = -position.play(move).lead();
      if (!move.isPass() && (best.isPass() || lead > bestLead)) {
        best = move;
        bestLead = lead;
      }
    }
    return new Choice(best, "lead " + bestLead);
  }

  public static void main(String[] args) {
    Client.run(Bot::choose);
  }
}
