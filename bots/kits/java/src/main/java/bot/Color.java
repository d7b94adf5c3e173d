package bot;

enum Color {
  BLACK,
  WHITE;

  Color other() {
    return this == BLACK ? WHITE : BLACK;
  }
}
