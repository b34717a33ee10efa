package syntax

import "slices"

// annotation = [":" type]
func (p *parser) annotation() *Expr {
	if !p.accept(":") {
		return nil
	}
	return p.typ()
}

// typ = ["map"] "[" type "]" type | base ["?"]
func (p *parser) typ() *Expr {
	defer p.restore(p.deepen())
	first := p.next
	if p.atMapType() {
		word := p.take()
		key := p.bracketedType("[")
		return p.finish(first, &Expr{Kind: MapType, Word: word, Args: []*Expr{key, p.typ()}})
	}
	if p.at("[") {
		index := p.bracketedType("[")
		return p.finish(first, &Expr{Kind: ArrayType, Args: []*Expr{index, p.typ()}})
	}
	t := p.finish(first, p.baseType())
	if p.accept("?") {
		t = p.finish(first, &Expr{Kind: OptionalType, Args: []*Expr{t}})
	}
	return t
}

func (p *parser) bracketedType(open string) (t *Expr) {
	p.brackets(open, func() { t = p.typ() })
	return t
}

// base = "enum" "{" members "}" | "struct" "{" fields "}" | ("set" | "seq") "[" type "]"
// | "symmetric" sum | "(" commas of type ")" | range
func (p *parser) baseType() *Expr {
	t := &Expr{}
	switch second := p.peek(1); {
	case p.at("enum") && second.text == "{":
		t.Kind = EnumType
		t.Word = p.take()
		before := p.failures
		p.members(func() { p.enumMember(t) })
		if p.failures > before { // members are global names
			p.file.Damage.Widespread = true
		}
		p.file.Enums = append(p.file.Enums, t)
	case p.at("struct") && second.text == "{":
		t.Kind = StructType
		t.Word = p.take()
		p.members(func() { t.addFields(p.fieldGroup()) })
	case p.at("set", "seq") && second.text == "[":
		t.Kind = SeqType
		t.Word = p.take()
		if t.Word.Text == "set" {
			t.Kind = SetType
		}
		t.Args = []*Expr{p.bracketedType("[")}
	case p.at("symmetric") && (second.kind == nameToken || second.kind == numberToken || second.text == "("):
		t.Kind = SymmetricType
		t.Word = p.take()
		t.Args = []*Expr{p.binary(levelSum)}
	case p.at("(") && p.find(1, ",", "forall", "exists") == ",":
		t.Kind = TupleType
		p.brackets("(", func() { p.commas(func() { t.Args = append(t.Args, p.typ()) }) })
	case p.at("(") && (slices.Contains([]string{"[", "set", "seq", "map", "symmetric"}, second.text) ||
		p.find(1, "?") != "" || second.text == "(" && p.find(2, ",") != ""):
		t.Kind = Paren
		t.Args = []*Expr{p.bracketedType("(")}
	case p.at("=", ")", "]", "}", ""):
		p.expected("a type")
		t.Kind = Bad
	default:
		p.offerOnly(nil)
		return p.binary(levelRange)
	}
	return t
}

// enumMember = name parameters
func (p *parser) enumMember(enum *Expr) {
	first := p.next
	enum.Labels = append(enum.Labels, p.name("a member's name"))
	fields := &Expr{Kind: StructType}
	fields.addFields(p.parameters())
	enum.Args = append(enum.Args, p.finish(first, fields))
}

func (t *Expr) addFields(fields []Field) {
	for _, field := range fields {
		t.Labels = append(t.Labels, field.Name)
		t.Args = append(t.Args, field.Type)
	}
}

// members = "{" items, separated by commas, semicolons or line ends "}"
func (p *parser) members(item func()) {
	p.braces(otherItems, func() {
		item()
		if p.accept(",") {
			p.list(item)
		}
	})
}

// fieldGroup = commas of name ":" type
func (p *parser) fieldGroup() (fields []Field) {
	p.commas(func() { fields = append(fields, Field{Name: p.name("a name")}) })
	t := p.annotation()
	if t == nil {
		p.expected(`":" and a type`)
		t = p.typ()
	}
	for i := range fields {
		fields[i].Type = t
	}
	return fields
}

// parameters = [ "(" list of fieldGroup ")" ]
func (p *parser) parameters() (fields []Field) {
	if p.continues("(") {
		p.brackets("(", func() { p.list(func() { fields = append(fields, p.fieldGroup()...) }) })
	}
	return fields
}
