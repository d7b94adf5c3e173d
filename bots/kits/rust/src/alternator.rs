//! The rules of Alternator. A cell is `8 * rank + file` on a board of any size: a1 is 0, a2 is 8.
#![allow(dead_code)] // A bot need not use all of this.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black,
    White,
}

impl Color {
    pub fn other(self) -> Color {
        match self {
            Color::Black => Color::White,
            Color::White => Color::Black,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Cherry { pit: u8, root: u8 },
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Move::Pass => write!(out, "pass"),
            Move::Cherry { pit, root } => [pit, root]
                .iter()
                .try_for_each(|cell| write!(out, "{}{}", (b'a' + cell % 8) as char, cell / 8 + 1)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub width: usize,
    pub height: usize,
    /// Per cell, the size of the tree rooted there; 0 under a pit and off the board.
    pub sizes: [u8; 64],
    pub turn: Color,
    /// How many passes in a row led here.
    pub passes: u8,
}

impl Position {
    pub fn start(width: usize, height: usize) -> Position {
        let sizes = std::array::from_fn(|cell| u8::from(cell % 8 < width && cell / 8 < height));
        Position {
            width,
            height,
            sizes,
            turn: Color::Black,
            passes: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.passes == 2
    }

    pub fn last_was_pass(&self) -> bool {
        self.passes > 0
    }

    pub fn score(&self, color: Color) -> i32 {
        let parity = usize::from(color == Color::White);
        let owned = (0..64).filter(|cell| (cell % 8 + cell / 8) % 2 == parity);
        owned.map(|cell| i32::from(self.sizes[cell])).sum()
    }

    /// The score of the player to move minus the opponent's.
    pub fn lead(&self) -> i32 {
        2 * self.score(self.turn) - (self.width * self.height) as i32
    }

    /// In the referee's order, which ends with the pass.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(225);
        if self.is_over() {
            return moves;
        }
        for x in 0..self.width as i8 {
            for y in 0..self.height as i8 {
                for (to_x, to_y) in [(x - 1, y), (x, y - 1), (x, y + 1), (x + 1, y)] {
                    if (0..8).contains(&to_x) && (0..8).contains(&to_y) {
                        let (pit, root) = ((8 * y + x) as u8, (8 * to_y + to_x) as u8);
                        let smaller = self.sizes[root as usize];
                        if smaller > 0 && self.sizes[pit as usize] >= smaller {
                            moves.push(Move::Cherry { pit, root });
                        }
                    }
                }
            }
        }
        moves.push(Move::Pass);
        moves
    }

    /// The position after one of `legal_moves`.
    pub fn play(&self, chosen: Move) -> Position {
        let mut next = *self;
        next.turn = self.turn.other();
        match chosen {
            Move::Pass => next.passes += 1,
            Move::Cherry { pit, root } => {
                next.sizes[root as usize] += self.sizes[pit as usize];
                next.sizes[pit as usize] = 0;
                next.passes = 0;
            }
        }
        next
    }
}
