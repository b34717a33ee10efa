package symbolic

import "github.com/mc/mc/model/bdd"

// A union is a system.Condition that is made of others. The diagram of the whole could be large, so each part is
// a relation that changes nothing, and their images take one descent together.
type union struct {
	m     *bdd.Manager
	parts []bdd.Relation
	// unsorted have not been looked at yet, and large are those that have no diagram for all states.
	unsorted, large []*condition
}

func (u *union) add(states bdd.Node) {
	if states != bdd.False {
		u.parts = append(u.parts, u.m.Relation(u.m.Keep(states), nil))
	}
}

func (u *union) Among(states bdd.Node) bdd.Node {
	u.sortOut()
	found := u.m.ImageAll(states, u.parts)
	for _, c := range u.large {
		found = u.m.Or(found, c.Among(states))
	}
	return found
}

func (u *union) Meets(states bdd.Node) bool { return u.Among(states) != bdd.False }

// sortOut changes nothing for a condition at which the manager stops, since that may be resumed.
func (u *union) sortOut() {
	for ; len(u.unsorted) > 0; u.unsorted = u.unsorted[1:] {
		c := u.unsorted[0]
		whole, small := c.whole()
		part := u.m.Relation(whole, nil)
		switch {
		case u.m.Err() != nil:
			return
		case small:
			u.parts = append(u.parts, part)
		default:
			u.large = append(u.large, c)
		}
	}
}
