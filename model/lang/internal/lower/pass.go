package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// A pass is what all parts of one program are built with.
type pass struct {
	*emit.Emitter
	eval   *eval.Evaluator
	layout *layout.Layout
	detail Detail
	notes  *recorder
	health health
	// contents is the state that the code being emitted reads.
	contents layout.Contents
	// linkUses is what sleep sets need to know of sends and receives.
	linkUses map[*core.Stmt]reduce.LinkUse
}

func newPass(y *layout.Layout, detail Detail) *pass {
	ev := eval.New(y.Instance)
	p := &pass{Emitter: ev.Emitter, eval: ev, layout: y, detail: detail, linkUses: map[*core.Stmt]reduce.LinkUse{}}
	p.notes = &recorder{e: p.Emitter, locals: &ev.Locals, detail: detail, network: y.Assumptions.Network}
	p.health = health{p}
	p.Compile(p.notes)
	p.Scratch = y.Sizes.Scratch
	p.MarkItems = detail.Probe && !y.FirstRelease
	ev.NamesEachCopy = detail.Order
	p.readSource()
	return p
}

// read makes the code that follows read some contents. Under "old" it reads the source.
func (p *pass) read(contents layout.Contents) {
	p.contents = contents
	p.eval.State = p.layout.State(p.Emitter, contents, source{p.Emitter})
	p.eval.Reads = eval.Reads{}
}

func (p *pass) readSource() { p.read(source{p.Emitter}) }

// unit emits one top-level statement, to run where cond is true.
func (p *pass) unit(cond *core.Expr, body func()) {
	if cond == core.False {
		return
	}
	if block := p.Block(body); len(block) > 0 {
		p.Emit(&core.Stmt{Op: core.If, X: cond, Body: block})
	}
}

// attempt makes s an Attempt around what body emits, and emits it unless it is sure to be dropped.
func (p *pass) attempt(s *core.Stmt, body func()) {
	s.Op = core.Attempt
	s.Body = p.Block(body)
	p.readSource()
	if len(s.Body) == 0 || s.Body[0].Op != core.Drop || s.Body[0].X != core.True {
		p.Emit(s)
	}
}

// observe emits an attempt that only looks at the source. It makes an edge only if it fails.
func (p *pass) observe(body func()) {
	p.attempt(&core.Stmt{}, func() {
		body()
		p.When(core.True, core.Drop, 0)
	})
}

// learnt reports whether any of some facts is known of the source by now.
func (p *pass) learnt(mask []uint64) *core.Expr {
	return p.Any(core.Zip(p.Load(core.Facts, 0, 64*len(mask)), p.Constant(mask), p.BitAnd))
}

// mayLoseFailures reports whether a block could be ruled out after an assertion
// has failed in it, in a program that looks for such failures.
func (p *pass) mayLoseFailures(block []*typed.Stmt) bool {
	return p.layout.HasKind(p.detail.Properties, system.Assertion) && walk.DropsAfterAssert(block)
}
