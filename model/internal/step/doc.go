// Package step says what a step is, once for specs and for Go models: which moves a
// daemon takes together, which fairness classes a move has, and how edges share labels.
package step
