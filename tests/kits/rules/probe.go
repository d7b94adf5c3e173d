package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

func perft(position Position, depth int) (nodes int) {
	if depth == 0 {
		return 1
	}
	for _, move := range position.LegalMoves() {
		nodes += perft(position.Play(move), depth-1)
	}
	return nodes
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Fields(lines.Text())
		number := func(index int) int { value, _ := strconv.Atoi(words[index]); return value }
		position := Start(number(0), number(1))
		for _, word := range words[3:] {
			moves := position.LegalMoves()
			position = position.Play(moves[slices.IndexFunc(moves, func(m Move) bool { return m.String() == word })])
		}
		facts := []any{perft(position, number(2)), position.Score(Black), position.Score(White), position.Lead()}
		for index := range position.Width * position.Height {
			facts = append(facts, position.Sizes[8*(index/position.Width)+index%position.Width])
		}
		for _, move := range position.LegalMoves() {
			facts = append(facts, move)
		}
		fmt.Println(facts...)
	}
}
