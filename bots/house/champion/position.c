#include "position.h"

static uint64_t tree_key(int cell, int size) { return scramble((uint64_t)(size * 64 + cell)); }
static const uint64_t TURN_KEY = UINT64_C(0x9E3779B97F4A7C15);
static const uint64_t PASS_KEY = UINT64_C(0xD1B54A32D192ED03);

static void unpair(Position *p, Cells cell) {
    p->across &= ~(cell | cell >> 1);
    p->upright &= ~(cell | cell >> 8);
}

static void pair(Position *p, Cells a, Cells b) {
    Cells low = a < b ? a : b, high = a ^ b ^ low;
    if (high == low << 1) p->across |= low;
    else p->upright |= low;
}

// Finds an unpaired root a partner along an augmenting path (Berge, 1957), if there is one.
static void find_partner(Position *p, Cells root) {
    Cells layers[33] = {root}, unseen = p->live, single = p->live & ~partners(p, p->live);
    int last = 0;
    Cells reached;
    while (!((reached = beside(layers[last]) & unseen) & single)) {
        if (!reached) return;
        unseen ^= reached;
        layers[++last] = partners(p, reached);
    }
    for (Cells end = only(first(reached & single)); last >= 0; last--) {
        Cells step = only(first(beside(end) & layers[last])), left = partners(p, step);
        unpair(p, step);
        pair(p, step, end);
        end = left;
    }
}

static void remove_roots(Position *p, Cells roots) {
    p->live &= ~roots;
    p->grown &= ~roots;
    for (; roots; roots &= roots - 1) p->key ^= tree_key(first(roots), p->size[first(roots)]);
}

static void remove_settled(Position *p) { remove_roots(p, p->live & ~beside(p->live)); }

Position position_of(const uint8_t size[64], bool black_to_move, bool after_pass) {
    Position p = {.mine = black_to_move ? DARK : ~DARK, .after_pass = after_pass};
    p.key = (black_to_move ? 0 : TURN_KEY) ^ (after_pass ? PASS_KEY : 0);
    for (int cell = 0; cell < 64; cell++) {
        if (!(p.size[cell] = size[cell])) continue;
        p.live |= only(cell);
        if (size[cell] > 1) p.grown |= only(cell);
        p.key ^= tree_key(cell, size[cell]);
    }
    remove_settled(&p);
    for (Cells dark = p.live & DARK; dark; dark &= dark - 1) find_partner(&p, only(first(dark)));
    return p;
}

Position play(const Position *before, Move move) {
    Position p = *before;
    p.mine = ~p.mine;
    p.after_pass = is_pass(move);
    p.key ^= TURN_KEY ^ (p.after_pass != before->after_pass ? PASS_KEY : 0);
    if (is_pass(move)) return p;

    int kept = p.size[move.root], joined = kept + p.size[move.pit];
    p.size[move.root] = (uint8_t)joined;
    p.key ^= tree_key(move.root, kept) ^ tree_key(move.root, joined);
    p.grown |= only(move.root);
    Cells pit = only(move.pit), partner = partners(&p, pit);
    unpair(&p, pit);
    remove_roots(&p, pit);
    remove_settled(&p);
    if (partner & p.live) find_partner(&p, partner);
    return p;
}

int list_cherries(const Position *p, Cells pits, Move *moves) {
    int listed = 0;
    for (pits &= p->live; pits; pits &= pits - 1) {
        int pit = first(pits);
        for (Cells roots = beside(only(pit)) & p->live; roots; roots &= roots - 1) {
            int root = first(roots);
            if (p->size[root] <= p->size[pit]) moves[listed++] = (Move){pit, root};
        }
    }
    return listed;
}

int cells_in(const Position *p, Cells roots) {
    int cells = count(roots & p->live & ~p->grown);
    for (roots &= p->grown; roots; roots &= roots - 1) cells += p->size[first(roots)];
    return cells;
}
