#!/bin/sh
# A complete bot. It passes when that wins, and otherwise plays the first legal move.
while read -r kind rest; do
  set -- $rest
  case $kind in
    start) width=$1 cells=$(($1 * $2)) color=$3; echo ready ;;
    moves) last=${rest##* } ;;
    sizes)
      black=0 cell=0
      while [ $cell -lt $cells ]; do
        black=$((black + $1 * (1 - (cell % width + cell / width) % 2))) cell=$((cell + 1))
        shift
      done
      [ "$color" = black ] && lead=$((2 * black - cells)) || lead=$((cells - 2 * black)) ;;
    legal) move=$1 ;;
    go) if [ "$last" = pass ] && [ $lead -gt 0 ]; then echo pass; else echo "$move"; fi ;;
  esac
done
