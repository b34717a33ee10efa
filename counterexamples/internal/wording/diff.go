package wording

import (
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// briefBytes is the length up to which a collection is shown whole on both sides.
const briefBytes = 48

// differences lists the smallest parts in which two values differ, as
// "log[2].term: 1 → 3".
func differences(path string, old, now system.Value) []string {
	if values.Equal(old, now) {
		return nil
	}
	sameParts := old.Kind == now.Kind && old.Name == now.Name && len(old.Items) == len(now.Items)
	if sameParts && (old.Kind == system.Record || old.Kind == system.Array) {
		var parts []string
		for i, key := range values.Indices(now) {
			part := path + "[" + key.String() + "]"
			if now.Kind == system.Record {
				part = path + "." + key.Name
			}
			parts = append(parts, differences(part, old.Items[i], now.Items[i])...)
		}
		return parts
	}
	before, after := old.String(), now.String()
	if old.Kind == now.Kind && len(before)+len(after) > briefBytes {
		a, b := lists.Map(old.Items, system.Value.String), lists.Map(now.Items, system.Value.String)
		switch old.Kind {
		case system.Set:
			before, after = "{"+without(a, b)+"}", "{"+without(b, a)+"}"
		case system.Seq:
			before, after = "["+middle(a, b)+"]", "["+middle(b, a)+"]"
		}
	}
	return []string{path + ": " + before + " → " + after}
}

// without lists the items that others lacks, with an ellipsis for the rest.
func without(items, others []string) string {
	shared := map[string]bool{}
	for _, other := range others {
		shared[other] = true
	}
	own := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return shared[item] })
	if len(own) < len(items) {
		own = append([]string{"…"}, own...)
	}
	return strings.Join(own, ", ")
}

// middle lists items with an ellipsis for each end that they share with others.
func middle(items, others []string) string {
	shortest := min(len(items), len(others))
	head, tail := 0, 0
	for head < shortest && items[head] == others[head] {
		head++
	}
	for head+tail < shortest && items[len(items)-1-tail] == others[len(others)-1-tail] {
		tail++
	}
	own := slices.Clone(items[head : len(items)-tail])
	if head > 0 {
		own = append([]string{"…"}, own...)
	}
	if tail > 0 {
		own = append(own, "…")
	}
	return strings.Join(own, ", ")
}
