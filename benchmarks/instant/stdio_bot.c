/* Plays any legal move at once, over stdin and stdout. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof "a1b1" }; /* A move, "pass" too, is four letters and a separator. */

int main(void) {
  char line[4096], move[WORD] = "";
  unsigned seed;
  while (fgets(line, sizeof line, stdin)) {
    if (!strncmp(line, "legal ", 6)) {
      const char *moves = line + 6;
      memcpy(move, moves + rand() % (strlen(moves) / WORD) * WORD, WORD - 1);
    } else if (!strncmp(line, "go ", 3)) {
      puts(move);
    } else if (sscanf(line, "start %*d %*d %*s %u", &seed) == 1) {
      srand(seed);
      puts("ready");
    }
    fflush(stdout);
  }
}
