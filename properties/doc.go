// Package properties turns the properties of a model into verdicts. [Check] is the
// entry: it explores an instance, decides each property, and shows a run for each
// violation. Nothing that was not fully explored is reported as holding.
// [Simulate] samples runs instead, and [Replay] follows a stored trace.
//
// Inside, kinds.go has the table from each kind of property to its decider, and the
// files kind_*.go have the deciders. The files search_*.go have the searches that
// serve them, and ledger.go collects the results.
package properties
