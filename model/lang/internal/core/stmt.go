package core

// A Program computes the edges of states.
type Program struct {
	// A source has Words words. A target has TargetWords, and begins as a copy of
	// its source followed by zeros.
	Words, TargetWords int
	// FactWords is the size of Facts. The low half of its last word counts the
	// edges left out under SkipLoop, or because they sleep.
	FactWords int
	Marks     int // the number of high-water marks
	// Table holds the numbers that Lookup statements read.
	Table []int64
	// Sleeps says that sources and edges have arrivals. Each Attempt of Expand that can make an edge ends in Arrive.
	Sleeps bool

	// Start is one Attempt, run on a source of zeros. Expand runs on each source.
	Start  *Stmt
	Expand []*Stmt
	// AfterStart and AfterExpand then run on each edge that Start or Expand has made,
	// and may change its target or add notes. They have no Pick or Drop.
	AfterStart, AfterExpand []*Stmt
}

// A Region is a string of bits that statements read and write.
type Region uint8

// The regions.
const (
	Target Region = iota // the state being made
	Cells                // scratch; it lasts for one top-level statement
	Facts                // what is learnt of the source; it starts as zeros
	Source               // the state that a step starts from; only for LoadAt
)

// A Stmt is a statement. Its Op says which other fields are set.
type Stmt struct {
	Op   StmtOp
	X    *Expr
	Temp int64

	Region        Region
	Offset, Width int // at most 64 bits

	N    int
	Args []*Expr
	// Plus, if it is not nil, is added to the N of a Note, Check or Mark. The events
	// that it may pick must have equally many arguments.
	Plus *Expr

	Body, Else []*Stmt

	// Of an Attempt: the bits of Facts that each of its edges sets, and whether to
	// leave out an edge that changes and notes nothing.
	Sets     []int
	SkipLoop bool
	// WithoutTarget, of an Attempt without LoadAt or StoreAt on its target, leaves the targets of its edges unwritten.
	WithoutTarget bool
}

// StmtOp is a kind of statement.
type StmtOp uint8

// The statements. A temporary may be read after a branch that did not set it, if
// the result is discarded. After a loop it has the value that it was given last.
const (
	Load  StmtOp = iota // Temp = the field
	Store               // the field = X, which fits it
	Let                 // Temp = X, computed here
	If
	Loop
	Break // leave the innermost loop if X

	// Attempt runs Body on a fresh Target, once for each combination of the values
	// of its Picks. Each run that is not dropped makes an edge. Attempts do not nest.
	Attempt
	Pick  // Temp = each of 0 to X-1; X is positive
	Drop  // if X, forget the run and its notes
	Note  // attach event N, with Args, to the edge
	Check // if X, note event N and end the run there
	Mark  // raise high-water mark N to X; Temp, if any, = the mark
	// Arrive gives the edge those arrivals of the source that are in the set X, and the class in the set Args[0], which
	// X lacks. If one of them is higher than that class, and the edge has no note, then it sleeps: it is only counted.
	// If N is MarksSleep, it is kept instead, with the highest bit of its arrivals set.
	Arrive

	// These reach a field whose offset is Args[0], and whose width is that of the mask Args[1].
	// It lies somewhere within Offset and Width, which may be any number of bits.
	LoadAt  // Temp = the field
	StoreAt // the field = X, which fits it
	Lookup  // Temp = number N + X of the program's Table
)

// Operands returns the expressions that the statement itself computes. Some may be nil.
func (s *Stmt) Operands() []*Expr { return append([]*Expr{s.X, s.Plus}, s.Args...) }

// AlwaysDropped reports whether an Attempt ends by dropping each run.
func (s *Stmt) AlwaysDropped() bool {
	last := len(s.Body) - 1
	return last >= 0 && s.Body[last].Op == Drop && s.Body[last].X == True
}

// MarksSleep is the N of an Arrive whose edge is kept even if it sleeps.
const MarksSleep = 1

// MaySleep reports whether an Arrive can put its edge to sleep.
func (s *Stmt) MaySleep() bool { return s.X.Hi > s.Args[0].Lo }

// Emit appends statements to the open block.
func (b *Builder) Emit(stmts ...*Stmt) {
	b.Work += len(stmts)
	for _, s := range stmts {
		if s.Op == If || s.Op == Loop || s.Op == Break || s.Op == Drop || s.Op == Check || s.Op == Pick {
			b.Branches++
		}
	}
	b.block = append(b.block, stmts...)
}

// Block returns the statements that build emits, and leaves them out of the open block.
func (b *Builder) Block(build func()) []*Stmt {
	outer := b.block
	defer func() { b.block = outer }()
	b.block = nil
	build()
	return b.block
}

// Emitted returns the statements that build adds to the open block.
func (b *Builder) Emitted(build func()) []*Stmt {
	first := len(b.block)
	build()
	return b.block[first:]
}

func (b *Builder) define(s *Stmt, like Expr) *Expr {
	b.temps++
	s.Temp = b.temps
	b.Emit(s)
	return b.node(Expr{Op: Temp, K: s.Temp, Lo: like.Lo, Hi: like.Hi, Truth: like.Truth})
}

// Load reads a field as it is now.
func (b *Builder) Load(region Region, offset, width int) Bits {
	return Fill(width, func(i, width int) *Expr {
		return b.define(&Stmt{Op: Load, Region: region, Offset: offset + 64*i, Width: width}, unsigned(Expr{}, width))
	})
}

// Source is a field of the source state.
func (b *Builder) Source(offset, width int) Bits {
	return Fill(width, func(i, width int) *Expr { return b.Field(offset+64*i, width) })
}

// Store writes a field.
func (b *Builder) Store(region Region, offset int, s Bits) {
	for i, word := range s.Words {
		b.Emit(&Stmt{Op: Store, Region: region, Offset: offset + 64*i, Width: min(64, s.Width-64*i), X: word})
	}
}

// Cell reserves whole words of scratch for width bits, and returns their offset.
func (b *Builder) Cell(width int) int {
	b.cells += WordsFor(width)
	return 64 * (b.cells - WordsFor(width))
}

// Pin computes x here, so that a branch around it can skip the work.
func (b *Builder) Pin(x *Expr) *Expr { return b.define(&Stmt{Op: Let, X: x}, *x) }

// Pick forks the run count ways, and returns which one this is.
func (b *Builder) Pick(count *Expr) *Expr {
	if count.Hi <= 1 {
		return False
	}
	return b.define(&Stmt{Op: Pick, X: count}, Expr{Hi: count.Hi - 1})
}

// When emits a Break, Drop or Check, unless cond is never true.
func (b *Builder) When(cond *Expr, op StmtOp, event int) {
	if cond != False {
		b.Emit(&Stmt{Op: op, X: cond, N: event})
	}
}

// If emits what then builds, to run where cond is true. It does not call a
// function whose branch cannot be taken.
func (b *Builder) If(cond *Expr, then func()) { b.IfElse(cond, then, func() {}) }

// IfElse is If with a second branch.
func (b *Builder) IfElse(cond *Expr, then, otherwise func()) {
	cond = b.Ne(cond, False)
	switch cond {
	case True:
		then()
	case False:
		otherwise()
	default:
		s := &Stmt{Op: If, X: cond, Body: b.Block(then), Else: b.Block(otherwise)}
		if onlyLoads(s.Body) && onlyLoads(s.Else) {
			b.Emit(s.Body...)
			b.Emit(s.Else...)
		} else {
			b.Emit(s)
		}
	}
}

func onlyLoads(block []*Stmt) bool {
	for _, s := range block {
		if s.Op != Load {
			return false
		}
	}
	return true
}

// Walk calls visit on each statement of a block, nested ones too.
func Walk(block []*Stmt, visit func(*Stmt)) {
	for _, s := range block {
		visit(s)
		Walk(s.Body, visit)
		Walk(s.Else, visit)
	}
}

// InTarget returns e with each field read from the target instead of the source.
func (b *Builder) InTarget(e *Expr) *Expr {
	moved := map[*Expr]*Expr{nil: nil}
	var move func(e *Expr) *Expr
	move = func(e *Expr) *Expr {
		result, known := moved[e]
		switch {
		case known:
			return result
		case e.Op == Const || e.Op == Temp:
			return e
		case e.Op == Field:
			result = b.Load(Target, int(e.K), e.Width).Word(0)
		default:
			copied := *e
			copied.A, copied.B, copied.C = move(e.A), move(e.B), move(e.C)
			result = b.node(copied)
		}
		moved[e] = result
		return result
	}
	return move(e)
}
