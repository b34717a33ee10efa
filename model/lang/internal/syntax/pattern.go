package syntax

// binders = commas of (commas of pattern) "in" range
func (p *parser) binders() (binders []Binder) {
	defer p.restore(p.depth)
	p.commas(func() {
		var binder Binder
		p.commas(func() {
			p.deepen() // each name is a loop inside the last
			binder.Patterns = append(binder.Patterns, p.pattern("a name to bind"))
		})
		p.expect("in")
		binder.In = p.binary(levelRange)
		binders = append(binders, binder)
	})
	return binders
}

// pattern = path [ "(" list of pattern ")" ] | "(" pattern "," list of pattern ")"
func (p *parser) pattern(what string) (pattern Pattern) {
	defer p.restore(p.deepen())
	first := p.next
	if !p.at("(") {
		pattern.Name = p.path(what)
	}
	if p.at("(") {
		pattern.Fields = []Pattern{}
		p.brackets("(", func() {
			p.list(func() { pattern.Fields = append(pattern.Fields, p.innerPattern()) })
		})
	}
	pattern.Span = p.since(first)
	if pattern.Name == nil && len(pattern.Fields) < 2 {
		p.failAt(pattern.Span, "a tuple has two parts or more; a single name needs no parentheses")
	}
	return pattern
}

func (p *parser) innerPattern() Pattern {
	if p.peek(0).kind != nameToken && !p.at("(") {
		p.expected("a new name or _ (a pattern only binds; compare in a condition)")
	}
	return p.pattern("a name")
}

// word makes a pattern of the next token.
func (p *parser) word() Pattern {
	word := p.take()
	return Pattern{Span: word, Name: &Expr{Span: word, Kind: Name, Word: word}}
}

// path = name { "." name }
func (p *parser) path(what string) *Expr {
	defer p.restore(p.depth)
	first := p.next
	e := p.finish(first, &Expr{Kind: Name, Word: p.name(what)})
	for p.continues(".") {
		p.deepen()
		p.take()
		e = p.finish(first, &Expr{Kind: Select, Args: []*Expr{e}, Word: p.name("a name")})
	}
	return e
}

// arms = "{" items of ((pattern | "else" | "none") "=>" result) "}"
func (p *parser) arms(result func(*Arm)) (arms []Arm) {
	defer p.restore(p.depth)
	read := func() {
		p.deepen() // each arm is the else of the last
		var arm Arm
		switch {
		case p.at("else", "none"):
			arm.Pattern = p.word()
		case p.peek(0).kind != nameToken:
			p.refuse(p.spanOf(p.peek(0)), "a match has an arm for each member of an enum; "+
				"compare other values with ==, as in if x == 0 then a else b")
			fallthrough
		default:
			arm.Pattern = p.pattern("a member's name")
		}
		if !p.accept("=>") {
			p.refuse(p.spanOf(p.peek(0)), `expected "=>", found %s; an arm is one pattern with no condition, `+
				`as in Put(k) => ...`, p.found())
		}
		result(&arm)
		arms = append(arms, arm)
	}
	p.members(read)
	if len(arms) == 0 {
		p.refuse(p.spanOf(p.peek(-1)), "a match needs an arm for each member, as in Put(k) => ...")
		read() // so that even a broken match has an arm
	}
	return arms
}
