// The trees that can still be joined. The rest are settled: they count in the lead, not in play.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Cells;  // A bit per cell, eight to a rank whatever the board's width.
typedef struct { uint8_t pit, root; } Move;

#define PASS ((Move){0, 0})
#define MAX_MOVES 225
#define DARK UINT64_C(0xAA55AA55AA55AA55)
#define FILE_A UINT64_C(0x0101010101010101)

typedef struct {
    Cells live;   // Roots with another root beside them.
    Cells grown;  // Those of them with more than one cell.
    Cells mine;   // The colour of the player to move.
    // A maximum matching of neighbouring roots, each pair marked at its left or lower cell.
    Cells across, upright;
    uint64_t key;
    uint8_t size[64];
    bool after_pass;
} Position;

static inline Cells only(int cell) { return (Cells)1 << cell; }
static inline int first(Cells cells) { return __builtin_ctzll(cells); }
static inline int count(Cells cells) { return __builtin_popcountll(cells); }
static inline bool is_pass(Move move) { return move.pit == move.root; }
static inline bool same_move(Move a, Move b) { return a.pit == b.pit && a.root == b.root; }

static inline Cells beside(Cells cells) {
    return (cells << 1 & ~FILE_A) | (cells & ~FILE_A) >> 1 | cells << 8 | cells >> 8;
}

static inline Cells partners(const Position *p, Cells cells) {
    return (cells & p->across) << 1 | (cells >> 1 & p->across) | (cells & p->upright) << 8 |
           (cells >> 8 & p->upright);
}

// What a move adds to its player's lead.
static inline int gain_of(const Position *p, Move move) {
    if (is_pass(move)) return 0;
    return (p->mine & only(move.root) ? 2 : -2) * p->size[move.pit];
}

// SplitMix64's finaliser (Steele, Lea and Flood, 2014), for keys and for shuffling.
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

Position position_of(const uint8_t size[64], bool black_to_move, bool after_pass);
Position play(const Position *p, Move move);

// Lists the legal cherries whose pit is in `pits`, and returns how many there are.
int list_cherries(const Position *p, Cells pits, Move *moves);

// The sizes of the trees rooted in `roots`, added up.
int cells_in(const Position *p, Cells roots);
