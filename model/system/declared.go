package system

import "context"

// A Declarer is a System that knows every state that its declared types allow, reachable or not.
type Declarer interface {
	// DeclaredStates returns the same instance in a layout that holds all those states, and the states.
	// Every variable is among the digits of the space. Its bases are the ways in which processes may
	// be faulty, so a step may change the base. The error says why the states cannot be listed.
	DeclaredStates(context.Context) (System, *Space, error)
}
