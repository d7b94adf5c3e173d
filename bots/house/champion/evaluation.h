#pragma once

#include "position.h"

#define CELL 32  // A lead of one cell, in the units of every value.

// A guess at how much the player to move will add to their lead by the end of the game.
int evaluate(const Position *p);
