package experiment

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// A leaf is an option, or a start, at the end of its path through the forks. See system.Pick.
type leaf struct {
	index int
	label *system.Label // may be nil if it has no siblings
}

// pick returns the fork at some depth of the path, or the zero Pick past its end.
func (l leaf) pick(depth int) system.Pick {
	if l.label == nil || depth >= len(l.label.Picks) {
		return system.Pick{}
	}
	return l.label.Picks[depth]
}

// sortLeaves brings together the leaves below each branch.
func sortLeaves(leaves []leaf) {
	slices.SortStableFunc(leaves, func(a, b leaf) int {
		return slices.CompareFunc(a.label.Picks, b.label.Picks, func(p, q system.Pick) int {
			return strings.Compare(p.Branch, q.Branch)
		})
	})
}

// firstBranch returns the sorted leaves that take the same branch as the first does, at some depth.
func firstBranch(leaves []leaf, depth int) []leaf {
	end, branch := 1, leaves[0].pick(depth).Branch
	for end < len(leaves) && leaves[end].pick(depth).Branch == branch {
		end++
	}
	return leaves[:end]
}

// descend draws a branch at each fork from some depth on, as the figure mean does. It returns the leaf,
// and those that differ from it only at their last fork.
func descend(random *rand.Rand, leaves []leaf, depth int) (drawn leaf, siblings []leaf) {
	siblings = leaves
	for ; len(leaves) > 1; depth++ {
		// Unnamed draws, like a path's end, tell no leaves apart. Each leaf is then a branch.
		unnamed := depth >= len(leaves[0].label.Picks) || leaves[0].pick(depth).Among != 0
		siblings = leaves
		total := 0.0
		for rest := siblings; len(rest) > 0; {
			branch, share := rest[:1], unnamedChance(rest[0], depth)
			if !unnamed {
				branch, share = firstBranch(rest, depth), float64(rest[0].pick(depth).Share())
			}
			total += share
			if random.Float64()*total <= share {
				leaves = branch
			}
			rest = rest[len(branch):]
		}
	}
	if leaves[0].label != nil && depth < len(leaves[0].label.Picks) {
		siblings = leaves
	}
	return leaves[0], siblings
}

func unnamedChance(l leaf, depth int) float64 {
	chance := 1.0
	for ; l.pick(depth).Among != 0; depth++ {
		chance *= float64(l.pick(depth).Share()) / float64(l.pick(depth).Among)
	}
	return chance
}
