package bot;

/** A cherry, or PASS. A cell is 8 * rank + file on a board of any size: a1 is 0, a2 is 8. */
record Move(int pit, int root) {
  static final Move PASS = new Move(0, 0);

  boolean isPass() {
    return pit == root;
  }

  @Override
  public String toString() {
    int[] letters = {'a' + pit % 8, '1' + pit / 8, 'a' + root % 8, '1' + root / 8};
    return isPass() ? "pass" : new String(letters, 0, 4);
  }
}
