package bot;

import java.util.Scanner;

public class Probe {
  static long perft(Position position, int depth) {
    if (depth == 0) return 1;
    long nodes = 0;
    for (Move move : position.legalMoves()) nodes += perft(position.play(move), depth - 1);
    return nodes;
  }

  public static void main(String[] args) {
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
      String[] words = lines.nextLine().split(" ");
      int width = Integer.parseInt(words[0]), height = Integer.parseInt(words[1]);
      Position position = Position.start(width, height);
      for (int ply = 3; ply < words.length; ply++) {
        for (Move move : position.legalMoves()) {
          if (move.toString().equals(words[ply])) position = position.play(move);
        }
      }
      StringBuilder facts = new StringBuilder().append(perft(position, Integer.parseInt(words[2])));
      for (Color color : Color.values()) facts.append(' ').append(position.score(color));
      facts.append(' ').append(position.lead());
      for (int index = 0; index < width * height; index++) {
        facts.append(' ').append(position.sizes()[8 * (index / width) + index % width]);
      }
      for (Move move : position.legalMoves()) facts.append(' ').append(move);
      System.out.println(facts);
    }
  }
}
