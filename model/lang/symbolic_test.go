package lang_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/specs"
)

var diagramWork = flag.Int64("diagram-work", 1<<19, "the work on diagrams past which a spec is passed over")

var errTooMuchWork = errors.New("the diagrams take too much work")

// sampledStates is how many states of an instance are compared.
const sampledStates = 40

func TestDiagramsOfRandomSpecsAgreeWithTheWorker(t *testing.T) {
	compared := uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if seed%3 == 0 {
				defer layout.ForceLoops()()
			}
			text := specgen.Generate(seed, specgen.Mixed(seed))
			systems, err := compile(text, lang.Setting{})
			if err == nil {
				err = sameAsDiagrams(t.Context(), systems[0], seed%4 == 2)
			}
			if errors.Is(err, errTooMuchWork) {
				t.Skip(err)
			}
			if err != nil {
				t.Errorf("%v\n%s", err, text)
			}
			compared++
		})
	}
	t.Logf("compared %d specs of %d", compared, *seeds/4)
	if *seeds >= 40 && compared < *seeds/8 {
		t.Errorf("only %d specs of %d were small enough to compare", compared, *seeds/4)
	}
}

// eachCatalogueInstance runs a test on the smallest instance of each test in the catalogue.
// Without -whole-catalogue it takes only the first test of every fifth spec.
func eachCatalogueInstance(t *testing.T, run func(*testing.T, system.System)) {
	for n, entry := range specs.All() {
		spec, err := lang.LoadFS(specs.FS, entry.Path)
		if err != nil {
			t.Fatal(err)
		}
		for i, test := range spec.Tests() {
			if (i > 0 || n%5 != 0) && !*wholeCatalogue {
				break
			}
			t.Run(entry.Name+" "+test.Name, func(t *testing.T) {
				instances, err := test.Instances(lang.Setting{})
				if err != nil {
					t.Fatal(err)
				}
				sys, err := instances[0].System(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				if sys.Info().Assumptions.LockStep() {
					t.Skip("diagrams refuse a synchronous network")
				}
				run(t, sys)
			})
		}
	}
}

func TestDiagramsOfTheCatalogueAgreeWithTheWorker(t *testing.T) {
	eachCatalogueInstance(t, func(t *testing.T, sys system.System) {
		err := sameAsDiagrams(t.Context(), sys, false)
		if errors.Is(err, errTooMuchWork) {
			t.Skip(err)
		}
		if err != nil {
			t.Error(err)
		}
	})
}

// A twin is one view of a system, both compiled and encoded.
type twin struct {
	*system.Symbolic
	ctx     context.Context
	sys     system.System
	view    system.View
	program system.Program
	worker  system.Worker
	// sampled has the states that have been compared, and classes what their labels say.
	sampled bdd.Node
	classes map[system.Class]*classFacts
}

// classFacts has the sampled states where a class is enabled, and the targets of the steps from them that take it.
type classFacts struct{ enabled, targets bdd.Node }

// sameAsDiagrams compares all that the diagrams say of some states with what a worker says.
func sameAsDiagrams(ctx context.Context, sys system.System, sliced bool) error {
	view := system.View{Labels: !sliced, Reduce: system.Reductions{Slicing: sliced}}
	for i, p := range sys.Info().Properties {
		if !p.Kind.IsInclusion() && (!sliced || p.Kind.IsSafety()) {
			view.Properties = append(view.Properties, i)
		}
	}
	_, err := system.Fit(sys, func(sys system.System) (err error) {
		m := bdd.New(bdd.Options{Hook: func(work int64) error {
			if work > *diagramWork {
				return errTooMuchWork
			}
			return nil
		}})
		defer m.Close()
		if sys.Info().StateBytes == 1 {
			m.CollectEagerly() // too slow for larger ones
		}
		w := &twin{ctx: ctx, sys: sys, view: view, classes: map[system.Class]*classFacts{}}
		if w.Symbolic, err = system.Encode(ctx, sys, view, m); err != nil {
			return err
		}
		if w.program, err = sys.Open(view); err != nil {
			return err
		}
		defer w.program.Close()
		if w.worker, err = w.program.Worker(); err != nil {
			return err
		}
		err = w.compare()
		if m.Err() != nil {
			return m.Err()
		}
		return err
	})
	return err
}

func (w *twin) compare() error {
	queue, err := w.compareStart()
	if err != nil {
		return err
	}
	metAtStart := w.worker.(system.PremiseWorker).Met()
	m := w.Manager
	for done := 0; len(queue) > 0 && done < sampledStates && m.Err() == nil; {
		// Taking from both ends gives deep states as well as broad ones.
		at := done % 2 * (len(queue) - 1)
		state := queue[at]
		queue = slices.Delete(queue, at, at+1)
		if m.Intersects(w.sampled, w.Set(state)) {
			continue
		}
		done++
		targets, err := w.compareState(state)
		if err != nil {
			return fmt.Errorf("state %x: %w", state, err)
		}
		queue = append(queue, targets...)
	}
	for i, fired := range w.worker.Fired() {
		if fired != w.somewhere(w.Fired[i]) {
			return fmt.Errorf("fired: the worker says %t of %s", fired, w.sys.Info().Actions[i].Name)
		}
	}
	for i, met := range w.worker.(system.PremiseWorker).Met() {
		// The worker also looks at the targets of edges that have none.
		if got := w.somewhere(w.Met[i]); got != met && (got || len(w.Failures) == 0) && !metAtStart[i] {
			return fmt.Errorf("met: the worker says %t of premise %d", met, i)
		}
	}
	return errors.Join(w.compareClasses(), w.compareConfigurations())
}

func (w *twin) somewhere(c system.Condition) bool { return c.Among(w.sampled) != bdd.False }

func (w *twin) compareStart() (starts []system.State, err error) {
	set, failures, cut, whole := bdd.False, map[int]bool{}, false, true
	err = w.worker.Start(w.ctx, func(b *system.Batch) bool {
		for target := range slices.Chunk(b.Targets[:int(b.Ends[0])*w.Words], w.Words) {
			if whole = len(starts) < 500; whole {
				starts = append(starts, slices.Clone(target))
				set = w.Manager.Or(set, w.Set(target))
			}
		}
		for _, f := range b.Failures {
			failures[f.Property] = true
		}
		cut = cut || b.Status[0]&system.Cut != 0
		return whole
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("start: only the worker fails: %v", err)
	case w.Manager.Diff(set, w.Start) != bdd.False, whole && set != w.Start:
		return nil, fmt.Errorf("start: %v states, want %v", w.Count(w.Start), w.Count(set))
	case whole && (cut != w.StartCut || !slices.Equal(w.StartFailures, slices.Sorted(maps.Keys(failures)))):
		return nil, fmt.Errorf("start: cut %t and failures %v, want %t and %v",
			w.StartCut, w.StartFailures, cut, failures)
	}
	return starts, w.compareForks(starts)
}

// compareForks takes the ways that the diagrams give to some start states, and to each failure of the start.
func (w *twin) compareForks(starts []system.State) error {
	chooser := w.worker.(system.StartChooser)
	for _, state := range starts[max(len(starts)-3, 0):] {
		b, err := chooser.ChooseStart(w.ctx, system.Following(w.StartForks(state, 0)))
		if err != nil || !slices.Equal(b.Targets[:int(b.Ends[0])*w.Words], state) {
			return fmt.Errorf("start: the forks do not lead to %x (%v)", state, err)
		}
	}
	for _, property := range w.StartFailures {
		b, err := chooser.ChooseStart(w.ctx, system.Following(w.StartForks(nil, property)))
		if err != nil || !slices.Contains(b.Failures, system.Failure{Property: property}) {
			return fmt.Errorf("start: the forks do not lead to failure %d (%v)", property, err)
		}
	}
	return nil
}

func (w *twin) compareState(state system.State) (targets []system.State, err error) {
	m, source := w.Manager, w.Set(state)
	has := func(c system.Condition) bool { return c.Among(source) != bdd.False }
	inGap := slices.ContainsFunc(w.Gaps, func(g system.Gap) bool { return has(g.Sources) })
	if has(w.InGaps) != inGap {
		return nil, fmt.Errorf("in a gap: %t, but not so by InGaps", inGap)
	}
	b, err := w.worker.Expand(w.ctx, state)
	if _, outgrown := errors.AsType[*system.Outgrown](err); outgrown != inGap {
		return nil, fmt.Errorf("in a gap: %t, but the worker's error is %v", inGap, fmt.Sprint(err))
	}
	if err != nil {
		return nil, err
	}
	w.sampled = m.Or(w.sampled, source)

	var status system.Status
	for i, c := range []system.Condition{w.Final, w.Stuck, w.Unread, w.Cut} {
		if has(c) {
			status |= system.Final << i
		}
	}
	if status != b.Status[0] {
		return nil, fmt.Errorf("status %b, want %b", status, b.Status[0])
	}
	for atom, c := range w.Atoms {
		if want := system.AtomID(atom).In(b.Atoms); has(c) != want {
			return nil, fmt.Errorf("atom %s should be %t", w.sys.Info().Atoms[atom].Text, want)
		}
	}
	failures, wanted := map[int]bool{}, map[int]bool{}
	for _, f := range w.Failures {
		if has(f.Sources) {
			failures[f.Property] = true
		}
	}
	for _, f := range b.Failures {
		wanted[f.Property] = true
	}
	if !maps.Equal(failures, wanted) {
		return nil, fmt.Errorf("failures %v, want %v", failures, wanted)
	}
	if got := w.Transitions(source); got.Int64() != int64(b.Transitions) {
		return nil, fmt.Errorf("%v transitions, want %d", got, b.Transitions)
	}
	return w.compareEdges(source, b)
}

func (w *twin) compareEdges(source bdd.Node, b *system.Batch) (targets []system.State, err error) {
	m, labels := w.Manager, w.program.Labels()
	want, byMover := bdd.False, map[system.Mover]bdd.Node{}
	for edge := range int(b.Ends[0]) {
		target := b.Targets[edge*w.Words:][:w.Words]
		var label system.Label
		if w.view.Labels {
			label = labels[b.Labels[edge]]
		}
		for _, class := range label.Enables {
			w.factsOf(class).enabled = m.Or(w.factsOf(class).enabled, source)
		}
		if label.Cut {
			continue
		}
		set := w.Set(target)
		for _, class := range label.Takes {
			w.factsOf(class).targets = m.Or(w.factsOf(class).targets, set)
		}
		if len(label.Movers) == 1 {
			byMover[label.Movers[0]] = m.Or(byMover[label.Movers[0]], set)
		}
		want = m.Or(want, set)
		targets = append(targets, slices.Clone(target))
	}
	got := bdd.False
	for _, move := range w.Moves {
		image := m.Image(source, move.Relation)
		if w.view.Labels && move.Mover != nil && m.Diff(image, byMover[*move.Mover]) != bdd.False {
			return nil, fmt.Errorf("%v has a target too many", *move.Mover)
		}
		got = m.Or(got, image)
	}
	if !w.view.Labels {
		got = m.Diff(got, source) // the worker only counts loops
	}
	if got != want {
		return nil, fmt.Errorf("targets differ, such as %x", w.Least(m.Xor(got, want)))
	}
	return targets, nil
}

func (w *twin) factsOf(class system.Class) *classFacts {
	if w.classes[class] == nil {
		w.classes[class] = &classFacts{}
	}
	return w.classes[class]
}

func (w *twin) compareClasses() error {
	if !w.view.Labels {
		return nil
	}
	classes, err := w.Classes(w.sampled)
	if _, refused := errors.AsType[*system.Unsupported](err); refused && len(w.sys.Info().Assumptions.Network) > 0 {
		return nil
	}
	if err != nil {
		return err
	}
	for _, class := range classes {
		if (classFacts{class.Enabled, w.Manager.ImageAll(w.sampled, class.Takes)}) != *w.factsOf(class.Class) {
			return fmt.Errorf("the class of %v differs", class.Class)
		}
		delete(w.classes, class.Class)
	}
	for class := range w.classes {
		return fmt.Errorf("the class of %v is missing", class)
	}
	return nil
}

func (w *twin) compareConfigurations() error {
	if !w.view.Labels {
		return nil
	}
	_, set, err := w.Configurations()
	space, wanted := w.sys.Configurations(w.ctx)
	if fmt.Sprint(err) != fmt.Sprint(wanted) {
		return fmt.Errorf("configurations: the error is %v, want %v", fmt.Sprint(err), fmt.Sprint(wanted))
	}
	if err != nil {
		return nil
	}
	if got := w.Count(set); got.Cmp(space.Size()) != 0 {
		return fmt.Errorf("%v configurations, want %v", got, space.Size())
	}
	// Most of them are not reachable.
	every, seen := space.Size().Int64()/sampledStates|1, int64(0)
	for state := range space.States() {
		seen++
		if seen > 1<<16 {
			break
		}
		if seen%every != 0 {
			continue
		}
		if !w.Manager.Intersects(set, w.Set(state)) {
			return fmt.Errorf("the configuration %x is missing", state)
		}
		if _, err := w.compareState(state); err != nil {
			return fmt.Errorf("configuration %x: %w", state, err)
		}
	}
	return nil
}
