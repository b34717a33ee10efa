package main

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/specs"
)

// ladder is the sizes that are tried.
var ladder = []int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 25, 30, 40, 50, 70, 100, 200, 500,
}

// sizeParams are the names that the catalogue gives to a size.
var sizeParams = []string{"N", "Managers", "Initiators"}

// sizes finds the largest size of each catalogue spec that each engine decides in time.
func (b *bench) sizes() {
	entries, limit := specs.All(), b.limit.Seconds()
	if b.quick {
		entries, limit = entries[:1], 0.3
	}
	t := b.table(fmt.Sprintf("The largest size in %g seconds", limit),
		"spec", "size", "explicit", "states", "time", "symbolic", "states", "time")
	if len(b.models) == 0 && !b.quick {
		// Each engine spends about three quarters of the limit on a spec.
		_, _ = fmt.Fprintf(b.log, "The suite sizes takes about %.0f minutes.\n", float64(len(entries))*1.5*limit/60)
	}
	for _, entry := range entries {
		s := subject{spec: catalogue + strings.TrimSuffix(entry.Path, ".mc")}
		if b.ctx.Err() != nil || len(b.models) > 0 && !slices.Contains(b.models, entry.Name) {
			continue
		}
		// A check that is cut short still lists the parameters and properties.
		survey := &row{bench: b}
		listed := survey.within(0.3, s)
		at := slices.IndexFunc(sizeParams, func(name string) bool { return listed.params[name] != nil })
		if at < 0 && len(listed.kinds) > 0 {
			continue
		}
		t.add(entry.Name, entry.Name, func(r *row) []string {
			if at < 0 {
				r.err = fmt.Errorf("its properties were not listed: %v", survey.err)
				return nil
			}
			c := climb{row: r, subject: s, param: sizeParams[at], properties: shared(listed.kinds), limit: limit}
			c.first, r.err = strconv.Atoi(string(listed.params[c.param]))
			return slices.Concat([]string{c.param}, c.largest(explicit), c.largest(symbolic))
		})
	}
}

// shared picks the properties that both engines are to decide: stabilizes if there is one, and otherwise those of
// safety that must hold in every state.
func shared(kinds map[string]string) []string {
	wanted := []string{"invariant", "final", "assert", "deadlock", "unread"}
	if slices.Contains(slices.Collect(maps.Values(kinds)), "stabilizes") {
		wanted = []string{"stabilizes"}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), func(name string) bool {
		return !slices.Contains(wanted, kinds[name])
	})
}

// A climb tries ever larger sizes of a spec.
type climb struct {
	*row
	subject
	param      string
	first      int // the spec's default
	properties []string
	limit      float64 // seconds
}

// A rung is a size that was decided in time.
type rung struct {
	size int
	measure
}

// largest returns the cells of one engine.
func (c climb) largest(engine string) []string {
	var rungs []rung
	cells := func(mark string) []string {
		last := rungs[len(rungs)-1]
		return []string{fmt.Sprint(last.size, mark), exactCount(last.measure), last.duration()}
	}
	left := slices.DeleteFunc(slices.Clone(ladder), func(size int) bool { return size < c.first })
	for c.err == nil {
		size, ok := nextSize(rungs, left, c.limit)
		if !ok {
			break
		}
		m := c.try(engine, size)
		switch {
		case m.status == holds && m.seconds <= c.limit:
			rungs = append(rungs, rung{size, m})
			left = left[slices.Index(left, size)+1:]
		case m.status == badInput && len(rungs) > 0:
			left = slices.DeleteFunc(left, func(other int) bool { return other == size })
		case m.status == badInput:
			return []string{"cannot", unknown, unknown}
		case m.status == violated && len(rungs) > 0:
			return cells(", then violated")
		default:
			left = left[:slices.Index(left, size)]
		}
	}
	if len(rungs) == 0 {
		return []string{fmt.Sprint("under ", c.first), unknown, unknown}
	}
	return cells("")
}

// try checks one size, once. It leaves out the properties that this size lacks.
func (c climb) try(engine string, size int) measure {
	once := *c.bench
	once.repeats = 1
	r := &row{bench: &once}
	defer func() { c.err = r.err }()
	setting := fmt.Sprint(c.param, "=", size)
	properties := slices.Clone(c.properties)
	for {
		m := r.within(c.limit, c.sized(setting, setting).checking(strings.Join(properties, ",")).on(engine))
		lacking := regexp.MustCompile(`"(\w+)" is declared only for other parameters`).FindSubmatch(m.log)
		if lacking == nil || len(properties) == 1 || !slices.Contains(properties, string(lacking[1])) {
			return m
		}
		properties = slices.DeleteFunc(properties, func(name string) bool { return name == string(lacking[1]) })
	}
}

// nextSize picks one of the sizes left, by extrapolating the last two times. It gives up if even polynomial growth
// would pass the limit, and skips ahead while even exponential growth stays within it.
func nextSize(rungs []rung, left []int, limit float64) (int, bool) {
	if len(left) == 0 {
		return 0, false
	}
	if len(rungs) < 2 {
		return left[0], true
	}
	a, b := rungs[len(rungs)-2], rungs[len(rungs)-1]
	// Short runs are mostly start-up, and hide the growth.
	const shortRun = 0.2
	if b.seconds < shortRun {
		return left[0], true
	}
	growth := max(b.seconds/a.seconds, 1.1)
	at := func(size int, scale func(float64) float64) float64 {
		from, to := scale(float64(a.size)), scale(float64(b.size))
		return b.seconds * math.Pow(growth, (scale(float64(size))-to)/(to-from))
	}
	if at(left[0], math.Log) > limit {
		return 0, false
	}
	next := 0
	for next < 2 && next+1 < len(left) && at(left[next+1], math.Abs) < limit/2 {
		next++
	}
	return left[next], true
}
