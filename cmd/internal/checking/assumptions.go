package checking

import "github.com/mc/mc/model/lang"

// An Assumption is a part of a lang.Setting, as a flag or a control offers it.
type Assumption struct {
	Name string
	// Usage has a word in back quotes, which stands for the value.
	Usage string
	// Common lists values to offer. If Closed, there are no others.
	Common []string
	Closed bool
	Field  func(*lang.Setting) *string
}

// Assumptions lists them all.
var Assumptions = []Assumption{
	{
		Name: "network", Usage: "the `LINKS`: fifo, unordered or synchronous, plus lossy, duplicating",
		Common: []string{
			"fifo", "unordered", "synchronous", "fifo,lossy", "unordered,lossy", "synchronous,lossy",
			"fifo,duplicating", "unordered,duplicating",
		},
		Field: func(s *lang.Setting) *string { return &s.Network },
	},
	{
		Name: "faults",
		Usage: "the `FAULTS`: none, dead=K, crash=K, recover=K, byzantine=K, partition=K, link=K, " +
			"corrupt=K, garbage=K",
		Common: []string{
			"none", "dead=1", "crash=1", "recover=1", "byzantine=1", "partition=1", "link=1", "corrupt=1", "garbage=1",
		},
		Field: func(s *lang.Setting) *string { return &s.Faults },
	},
	{
		Name: "daemon", Usage: "`WHO` moves in a step: central, locally_central, distributed, synchronous",
		Common: []string{"central", "locally_central", "distributed", "synchronous"}, Closed: true,
		Field: func(s *lang.Setting) *string { return &s.Daemon },
	},
	{
		Name: "fairness", Usage: "the `KIND` of fairness: weak, none, strong",
		Common: []string{"weak", "none", "strong"}, Closed: true,
		Field: func(s *lang.Setting) *string { return &s.Fairness },
	},
	{
		Name: "topology", Usage: "the `SHAPE`, such as ring, grid(2, 3), net.dot or trees",
		Common: []string{"ring", "biring", "line", "star", "complete", "hypercube", "trees", "graphs"},
		Field:  func(s *lang.Setting) *string { return &s.Topology },
	},
	{
		Name: "timeouts", Usage: "`WHEN` timeout actions fire: accurate, early",
		Common: []string{"accurate", "early"}, Closed: true,
		Field: func(s *lang.Setting) *string { return &s.Timeouts },
	},
	{
		Name: "reads", Usage: "`WHOSE` variables a move may read: any, neighbors, own",
		Common: []string{"any", "neighbors", "own"}, Closed: true,
		Field: func(s *lang.Setting) *string { return &s.Reads },
	},
}
