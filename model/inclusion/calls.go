package inclusion

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// The calls of one step are concurrent, except that each process makes its own in order. The step is
// allowed if some interleaving is. An invocation rules out the least if it comes as early as it can, and a
// response if it comes as late as it can. So the only choice is which response to take ahead of a further invocation.

// step returns the set after the calls of one step, a list for each process.
func (o *object) step(ctx context.Context, from *Set, lists [][]system.Call) (*Set, error) {
	if len(lists) == 1 {
		return o.inOrder(ctx, from, lists[0])
	}
	// A key of a level says how many calls of each list are made.
	progress := make([]uint64, len(lists))
	for i, list := range lists {
		var err error
		from, progress[i], err = o.advance(ctx, from, list, 0)
		if err != nil {
			return nil, err
		}
	}
	level := map[string]*Set{string(AppendWords(nil, progress)): from}
	for len(level) > 0 {
		next := map[string]*Set{}
		for _, key := range slices.Sorted(maps.Keys(level)) {
			from, progress = level[key], WordsOf(nil, key)
			if err := o.branch(ctx, from, lists, progress, next); err != nil {
				return nil, err
			}
		}
		level = next
	}
	// The last level has one entry, in which only responses are left.
	for i, list := range lists {
		var err error
		from, err = o.inOrder(ctx, from, list[progress[i]:])
		if err != nil {
			return nil, err
		}
	}
	return from, nil
}

// inOrder returns the set after some calls, one after another.
func (o *object) inOrder(ctx context.Context, set *Set, calls []system.Call) (_ *Set, err error) {
	for i := 0; i < len(calls) && err == nil; i++ {
		if calls[i].Responds {
			set, err = o.respond(ctx, set, calls[i])
		} else {
			set, err = o.invoke(ctx, set, calls[i])
		}
	}
	return set, err
}

// branch adds to the next level each way to take a response that an invocation waits for.
func (o *object) branch(
	ctx context.Context, from *Set, lists [][]system.Call, progress []uint64, next map[string]*Set,
) error {
	for i, list := range lists {
		if !slices.ContainsFunc(list[progress[i]:], func(call system.Call) bool { return !call.Responds }) {
			continue
		}
		further := slices.Clone(progress)
		to, err := o.respond(ctx, from, list[progress[i]])
		if err == nil {
			to, further[i], err = o.advance(ctx, to, list, progress[i]+1)
		}
		key := string(AppendWords(nil, further))
		if err == nil && next[key] != nil {
			to, err = o.sets.Union(ctx, to, next[key])
		}
		if err != nil {
			return err
		}
		next[key] = to
	}
	return nil
}

// advance makes the invocations that come next in a list, and returns where it stops.
func (o *object) advance(ctx context.Context, set *Set, list []system.Call, at uint64) (*Set, uint64, error) {
	var err error
	for ; int(at) < len(list) && !list[at].Responds && err == nil; at++ {
		set, err = o.invoke(ctx, set, list[at])
	}
	return set, at, err
}

// byProcess returns the calls on the object, a list for each process that makes any.
func (o *object) byProcess(calls []system.Call) (lists [][]system.Call) {
	for _, call := range calls {
		if call.Object != o.name {
			continue
		}
		at := slices.IndexFunc(lists, func(list []system.Call) bool { return list[0].Process == call.Process })
		if at < 0 {
			at = len(lists)
			lists = append(lists, nil)
		}
		lists[at] = append(lists[at], call)
	}
	return lists
}

// misuse says how some calls fail to take turns at invoking and responding, or returns "".
func (o *object) misuse(info *system.Info, from *Set, lists [][]system.Call) string {
	for _, list := range lists {
		who := processName(info, list[0].Process)
		operation, open := o.openOperation(from, list[0].Process)
		for _, call := range list {
			switch {
			case open && !call.Responds:
				return fmt.Sprintf("%s invokes %s while its last call is still open", who, call.Operation)
			case !open && call.Responds:
				return fmt.Sprintf("%s responds, but has no open call on %s", who, o.name)
			case open && call.Operation != operation:
				return fmt.Sprintf("%s responds to %s, but its open call is of %s", who, call.Operation, operation)
			}
			operation, open = call.Operation, !call.Responds
		}
	}
	return ""
}

func processName(info *system.Info, process int) string {
	if process == system.TopLevel {
		return "the top level"
	}
	return info.Processes[process]
}

// mostAllowed is how many results a refusal lists.
const mostAllowed = 6

// refusal says why no state is left after some calls.
func (o *object) refusal(ctx context.Context, info *system.Info, from *Set, lists [][]system.Call) (string, error) {
	general := "no order of the calls is one that " + o.name + " allows"
	if len(lists) != 1 || from.Len() == 0 {
		return general, nil
	}
	for _, call := range lists[0] {
		to, err := o.inOrder(ctx, from, []system.Call{call})
		if err != nil {
			return "", err
		}
		if to.Len() > 0 {
			from = to
			continue
		}
		who, allowed := processName(info, call.Process), o.allowed(from, call.Process)
		if len(allowed) == 0 {
			return fmt.Sprintf("%s responds, but in %s its call cannot have taken effect", who, o.name), nil
		}
		if len(allowed) > mostAllowed {
			allowed = append(allowed[:mostAllowed], "…")
		}
		const format = "%s responds with %s, but %s allows only %s"
		return fmt.Sprintf(format, who, resultWords(call.Result), o.name, strings.Join(allowed, " or ")), nil
	}
	return general, nil
}
