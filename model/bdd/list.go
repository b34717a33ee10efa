package bdd

import "slices"

// A list is the number of a rising list of variables. Equal lists have one number, and so do their equal tails, so the
// cache serves all the operations that have the same variables left.
type list uint32

const emptyList list = 0

type cell struct {
	first Var
	rest  list
	same  Node // says that each of the variables keeps its value, or is False if no relation has needed that
}

type listKey struct {
	first Var
	rest  list
}

type lists struct {
	cells   []cell
	numbers map[listKey]list
}

func newLists() lists { return lists{[]cell{{first: leafLevel, same: True}}, map[listKey]list{}} }

func (l *lists) listOf(vars []Var) list {
	result := emptyList
	for _, v := range slices.Backward(sorted(vars)) {
		c := listKey{v, result}
		if l.numbers[c] == emptyList {
			if len(l.cells) == 1<<operandBits {
				stop(ErrFull)
			}
			l.numbers[c] = list(len(l.cells))
			l.cells = append(l.cells, cell{first: v, rest: result})
		}
		result = l.numbers[c]
	}
	return result
}

// from drops the variables above v.
func (l *lists) from(vars list, v Var) list {
	for l.cells[vars].first < v {
		vars = l.cells[vars].rest
	}
	return vars
}

// sorted returns a rising copy of vars without repeats.
func sorted(vars []Var) []Var {
	for _, v := range vars {
		checkVar(v)
	}
	vars = slices.Clone(vars)
	slices.Sort(vars)
	return slices.Compact(vars)
}
