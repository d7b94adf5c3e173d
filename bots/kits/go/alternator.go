// The rules of Alternator. A cell is 8*rank + file on a board of any size: a1 is 0, a2 is 8.

package main

type Color uint8

const (
	Black Color = iota
	White
)

func (color Color) Other() Color { return 1 - color }

// A Move is a cherry, or Pass.
type Move struct{ Pit, Root uint8 }

var Pass = Move{}

func (move Move) String() string {
	if move == Pass {
		return "pass"
	}
	return string([]byte{'a' + move.Pit%8, '1' + move.Pit/8, 'a' + move.Root%8, '1' + move.Root/8})
}

// A Position is a plain value: it can be copied, compared and used as a map key.
type Position struct {
	Width, Height int
	Sizes         [64]uint8 // Per cell, the size of the tree rooted there; 0 under a pit and off the board.
	Turn          Color
	Passes        uint8 // How many passes in a row led here.
}

func Start(width, height int) Position {
	position := Position{Width: width, Height: height}
	for cell := range position.Sizes {
		if cell%8 < width && cell/8 < height {
			position.Sizes[cell] = 1
		}
	}
	return position
}

func (position Position) IsOver() bool      { return position.Passes == 2 }
func (position Position) LastWasPass() bool { return position.Passes > 0 }

func (position Position) Score(color Color) int {
	score := 0
	for cell, size := range position.Sizes {
		if Color((cell%8+cell/8)%2) == color {
			score += int(size)
		}
	}
	return score
}

// Lead is the score of the player to move minus the opponent's.
func (position Position) Lead() int {
	return 2*position.Score(position.Turn) - position.Width*position.Height
}

// LegalMoves are in the referee's order, which ends with Pass.
func (position Position) LegalMoves() []Move {
	if position.IsOver() {
		return nil
	}
	moves := make([]Move, 0, 225)
	for x := range position.Width {
		for y := range position.Height {
			for _, to := range [4]struct{ x, y int }{{x - 1, y}, {x, y - 1}, {x, y + 1}, {x + 1, y}} {
				if to.x < 0 || to.x > 7 || to.y < 0 || to.y > 7 {
					continue
				}
				pit, root := 8*y+x, 8*to.y+to.x
				if position.Sizes[root] > 0 && position.Sizes[pit] >= position.Sizes[root] {
					moves = append(moves, Move{uint8(pit), uint8(root)})
				}
			}
		}
	}
	return append(moves, Pass)
}

// Play returns the position after one of LegalMoves, and leaves this one as it is.
func (position Position) Play(move Move) Position {
	position.Turn = position.Turn.Other()
	if move == Pass {
		position.Passes++
		return position
	}
	position.Sizes[move.Root] += position.Sizes[move.Pit]
	position.Sizes[move.Pit] = 0
	position.Passes = 0
	return position
}
