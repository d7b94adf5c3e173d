package main

import "fmt"

// choose returns a move and a comment, which may be empty.
// This one takes whatever scores most right now.
func choose(position Position, turn Turn) (Move, string) {
	if position.LastWasPass() && position.Lead() > 0 {
		return Pass, "passing wins"
	}
	moves := position.LegalMoves()
	turn.Random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	// To pass while behind is to lose, so this bot plays a cherry while there is one.
	best, bestLead := Pass, position.Lead()
	for _, move := range moves {
		lead := -position.Play(move).Lead()
		if move != Pass && (best == Pass || lead > bestLead) {
			best, bestLead = move, lead
		}
	}
	return best, fmt.Sprintf("lead %d", bestLead)
}

func main() {
	Run(choose)
}
