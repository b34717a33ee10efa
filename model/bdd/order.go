package bdd

import (
	"cmp"
	"slices"
)

// Force orders the items 0 to n-1 so that those of each support lie close together, and returns them from the root
// down. It is the FORCE heuristic of Aloul, Markov and Sakallah: each item moves to the mean of the centres of its
// supports, again and again. Numbers in a support that are no item are ignored.
func Force(n int, supports [][]int) []int {
	var edges [][]int
	for _, support := range supports {
		edge := slices.DeleteFunc(slices.Clone(support), func(item int) bool { return item < 0 || item >= n })
		slices.Sort(edge)
		if edge = slices.Compact(edge); len(edge) > 1 {
			edges = append(edges, edge)
		}
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	best, least := slices.Clone(order), span(order, edges)
	for range forceRounds {
		if !pull(order, edges) {
			break
		}
		if total := span(order, edges); total < least {
			best, least = slices.Clone(order), total
		}
	}
	return best
}

const forceRounds = 200

func places(order []int) []int {
	place := make([]int, len(order))
	for i, item := range order {
		place[item] = i
	}
	return place
}

// pull does one round of FORCE, and reports whether the order changed. It uses integers, since the rounding of
// floating point differs between machines.
func pull(order []int, edges [][]int) bool {
	const scale = 1 << 16
	place := places(order)
	goal, degree := make([]int64, len(order)), make([]int64, len(order))
	for _, edge := range edges {
		sum := int64(0)
		for _, item := range edge {
			sum += int64(place[item])
		}
		for _, item := range edge {
			goal[item] += sum * scale / int64(len(edge))
			degree[item]++
		}
	}
	for item := range goal {
		if degree[item] == 0 {
			goal[item] = int64(place[item]) * scale
		} else {
			goal[item] /= degree[item]
		}
	}
	byGoal := func(a, b int) int { return cmp.Compare(goal[a], goal[b]) }
	if slices.IsSortedFunc(order, byGoal) {
		return false
	}
	slices.SortStableFunc(order, byGoal)
	return true
}

// span adds up the distances between the first and last item of each edge.
func span(order []int, edges [][]int) int {
	place, total := places(order), 0
	for _, edge := range edges {
		first, last := len(order), 0
		for _, item := range edge {
			first, last = min(first, place[item]), max(last, place[item])
		}
		total += last - first
	}
	return total
}
