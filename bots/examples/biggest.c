/* A complete bot. It passes when that wins, and otherwise joins the trees that gain it most. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *next(void) { return strtok(NULL, " \n"); }

int main(void) {
  char line[4096], best[8] = "pass", *kind, *word;
  int width = 0, height = 0, white = 0, passed = 0, lead = 0;
  int worth[8][8]; /* The size of the tree rooted on a cell, negative if it is the opponent's. */
  while (fgets(line, sizeof line, stdin)) {
    if (!(kind = strtok(line, " \n"))) continue;
    if (!strcmp(kind, "start")) {
      width = atoi(next()), height = atoi(next()), white = !strcmp(next(), "white");
      puts("ready");
    } else if (!strcmp(kind, "moves")) {
      for (passed = 0; (word = next());) passed = !strcmp(word, "pass");
    } else if (!strcmp(kind, "sizes")) {
      lead = 0;
      for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
          lead += worth[x][y] = atoi(next()) * ((x + y) % 2 == white ? 1 : -1);
    } else if (!strcmp(kind, "legal")) {
      strcpy(best, "pass");
      for (int most = -99; strcmp(word = next(), "pass");) {
        int gain = -worth[word[0] - 'a'][word[1] - '1']; /* The pit's tree changes hands. */
        if (gain > most) most = gain, strcpy(best, word);
      }
    } else if (!strcmp(kind, "go")) {
      puts(passed && lead > 0 ? "pass" : best);
    }
    fflush(stdout);
  }
}
