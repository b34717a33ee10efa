package retrace

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/mc/mc/model/system"
)

// The role of a step is what renaming keeps of it and of the choice that it belongs to. Its cost and the orbit
// of its target are not enough: two moves may share an outcome and differ in their others, so that only one
// of them attains a figure, or keeps a run from its goal whatever is drawn.
type role struct {
	// own numbers the step itself. outcome numbers all the steps with its choices and draws, which differ in
	// their faults, and choice all the outcomes of its choices.
	own, outcome, choice int
}

// roleNumbers gives equal numbers to equal descriptions, so that the roles in two states can be compared.
type roleNumbers map[string]int

func (n roleNumbers) of(description string) int {
	number, known := n[description]
	if !known {
		number = len(n)
		n[description] = number
	}
	return number
}

// ofGroups takes the numbers in each of some groups, and returns one for each group, whatever their order.
func (n roleNumbers) ofGroups(groups map[*pickNode][]int) map[*pickNode]int {
	numbers := make(map[*pickNode]int, len(groups))
	for node, group := range groups {
		slices.Sort(group)
		numbers[node] = n.of(fmt.Sprint(group))
	}
	return numbers
}

// rolesOf returns the role of each of the steps of a state. Movers pick in the order of their ids, so the
// single forks of a tree change under renaming. The steps that share all choices, or all draws too, do not.
func (n roleNumbers) rolesOf(steps []system.Step, represent func(system.State) error) ([]role, error) {
	roles, paths := make([]role, len(steps)), pickPaths(steps)
	outcomes, choiceOf := map[*pickNode][]int{}, map[*pickNode]*pickNode{}
	for i, step := range steps {
		target := slices.Clone(step.Target)
		if target != nil {
			if err := represent(target); err != nil {
				return nil, err
			}
		}
		path := paths[i]
		roles[i].own = n.of(fmt.Sprint(target, step.Label.Cut, withoutNames(step.Label), path.end.chance()))
		outcomes[path.outcome] = append(outcomes[path.outcome], roles[i].own)
		choiceOf[path.outcome] = path.choice
	}
	outcomeNumbers, choices := n.ofGroups(outcomes), map[*pickNode][]int{}
	for outcome, choice := range choiceOf {
		choices[choice] = append(choices[choice], outcomeNumbers[outcome])
	}
	choiceNumbers := n.ofGroups(choices)
	for i, path := range paths {
		roles[i].outcome, roles[i].choice = outcomeNumbers[path.outcome], choiceNumbers[path.choice]
	}
	return roles, nil
}

// withoutNames lists all that a step is charged for.
func withoutNames(label system.Label) []string {
	parts := slices.Clone(label.Sent)
	for _, mover := range label.Movers {
		mover.Process = 0
		parts = append(parts, fmt.Sprint(mover))
	}
	slices.Sort(parts)
	return parts
}

// A pickNode stands for the steps of a state whose picks begin alike.
type pickNode struct {
	parent *pickNode
	// share is that of its own branch, and total the sum of those of its children.
	share, total int64
}

// chance is how likely the node is if every fork is left to chance, as for a mean.
func (n *pickNode) chance() *big.Rat {
	chance := big.NewRat(1, 1)
	for ; n.parent != nil; n = n.parent {
		chance.Mul(chance, big.NewRat(n.share, n.parent.total))
	}
	return chance
}

// A pickPath has the nodes of a step before its first draw, after its last, and after all of its picks.
// Without a draw the three are one.
type pickPath struct{ choice, outcome, end *pickNode }

func pickPaths(steps []system.Step) []pickPath {
	type branch struct {
		from *pickNode
		pick system.Pick
	}
	root, nodes := &pickNode{}, map[branch]*pickNode{}
	paths := make([]pickPath, len(steps))
	for i, step := range steps {
		path := pickPath{end: root}
		for _, pick := range step.Label.Picks {
			b := branch{path.end, pick}
			if nodes[b] == nil {
				nodes[b] = &pickNode{parent: b.from, share: pick.Share()}
				b.from.total += pick.Share()
			}
			path.end = nodes[b]
			if pick.Random {
				path.choice, path.outcome = cmp.Or(path.choice, b.from), path.end
			}
		}
		paths[i] = pickPath{cmp.Or(path.choice, path.end), cmp.Or(path.outcome, path.end), path.end}
	}
	return paths
}
