package inspect

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// Schema lists the declared names and types of an instance.
func Schema(y *layout.Layout) *system.Schema {
	b := schemaBuilder{layout: y, types: map[*typed.Type]*system.Type{}, sharing: sharingOf(y.Instance)}
	b.sender = &system.Type{Kind: system.Symbol}
	for _, p := range y.Processes {
		b.sender.Names = append(b.sender.Names, p.Name)
	}
	s := &system.Schema{Unordered: y.Assumptions.Network.Unordered, LossesOnlyHinder: b.sharing.lossesOnlyHinder()}
	for _, v := range y.Variables {
		s.Variables = append(
			s.Variables,
			system.VariableType{Process: v.Owner.Index, Field: b.field(v.Decl.Name, v.Decl.Type)},
		)
	}
	for _, message := range y.Spec.Messages {
		s.Messages = append(s.Messages, b.typeOf(message.Type))
	}
	for _, k := range y.Links {
		link := system.LinkType{From: k.From.Index, To: k.To.Index}
		for _, message := range k.Messages {
			link.Messages = append(link.Messages, message.Name)
		}
		s.Links = append(s.Links, link)
	}
	for _, k := range y.AllKinds() {
		moves := slices.Concat(b.actions(k.Decl), b.receives(k.Decl), b.faults(k.Decl))
		for _, p := range k.Members {
			for _, move := range moves {
				move.Process = p.Index
				move.NamesSender = len(move.Params) > 0 && move.Params[len(move.Params)-1].Type == b.sender
				s.Moves = append(s.Moves, move)
			}
		}
	}
	return s
}

type schemaBuilder struct {
	layout  *layout.Layout
	types   map[*typed.Type]*system.Type
	sharing sharing
	sender  *system.Type
}

func (b schemaBuilder) actions(decl *typed.Process) (moves []system.MoveType) {
	for _, action := range decl.Actions {
		move := system.MoveType{Mover: system.Mover{Action: action.Name, Kind: system.Acts}}
		move.Private = b.sharing.privateAction(decl, action)
		for _, param := range action.Params {
			switch {
			case param.InFlight == nil:
				for _, local := range walk.NamesToShow(param) {
					move.Params = append(move.Params, b.field(local.Name, local.Type))
				}
			case param.InFlight.Message != nil:
				move.Params = append(move.Params, b.field("message", param.InFlight.Message.Type))
			default:
				move.Params = append(move.Params, b.field("message", &typed.Type{Kind: typed.Int}))
			}
		}
		moves = append(moves, move)
	}
	return moves
}

func (b schemaBuilder) receives(decl *typed.Process) (moves []system.MoveType) {
	for _, message := range b.layout.Spec.Messages {
		others := func(h *typed.Handler) bool { return h.Message != nil && h.Message != message }
		if handlers := slices.DeleteFunc(slices.Clone(decl.Handlers), others); len(handlers) > 0 {
			moves = append(moves, system.MoveType{
				Mover:  system.Mover{Action: message.Name, Kind: system.Receives},
				Params: b.paramsOf(message), Private: b.sharing.privateHandlers(decl, handlers),
			})
		}
	}
	return moves
}

func (b schemaBuilder) paramsOf(message *typed.Message) []system.Field {
	fields := b.typeOf(message.Type).Fields
	if slices.ContainsFunc(fields, func(f system.Field) bool { return f.Name == system.SenderParam }) {
		return fields
	}
	return append(slices.Clip(fields), system.Field{Name: system.SenderParam, Type: b.sender})
}

func (b schemaBuilder) faults(decl *typed.Process) (moves []system.MoveType) {
	y := b.layout
	add := func(possible bool, action string, kind system.MoveKind, params ...system.Field) {
		if possible {
			moves = append(moves, system.MoveType{Mover: system.Mover{Action: action, Kind: kind}, Params: params})
		}
	}
	if decl == y.Spec.Top {
		add(y.Budgets.Allow(instance.Partition), string(system.Splits), system.Splits)
		add(y.Budgets.Allow(instance.Partition), string(system.Heals), system.Heals)
		add(y.Budgets.Allow(instance.LinkFailure), string(system.Breaks), system.Breaks)
		return moves
	}
	add(y.CanSuffer(decl, instance.Crashed, instance.Recovering), "crash", system.Crashes)
	add(y.CanSuffer(decl, instance.Recovering), "recover", system.Restarts)
	add(y.CanSuffer(decl, instance.Byzantine), "tamper", system.Tampers)
	for _, message := range y.Spec.Messages {
		add(y.CanSuffer(decl, instance.Recovering), message.Name, system.Misses, b.paramsOf(message)...)
	}
	return moves
}

func (b schemaBuilder) field(name string, t *typed.Type) system.Field {
	return system.Field{Name: name, Type: b.typeOf(t)}
}

var valueKinds = map[typed.Kind]system.ValueKind{
	typed.Bool: system.Bool, typed.Int: system.Int, typed.Enum: system.Symbol, typed.ID: system.Int,
	typed.Symmetric: system.Int, typed.String: system.String, typed.Epoch: system.Epoch, typed.Struct: system.Record,
	typed.TaggedUnion: system.Member, typed.Map: system.Map, typed.Array: system.Array, typed.Set: system.Set,
	typed.Seq: system.Seq,
}

func (b schemaBuilder) typeOf(t *typed.Type) *system.Type {
	if t == nil {
		return &system.Type{Kind: system.None, Optional: true}
	}
	if known := b.types[t]; known != nil {
		return known
	}
	out := &system.Type{Kind: valueKinds[t.Kind]}
	switch t.Kind {
	case typed.Optional:
		*out = *b.typeOf(t.Elem)
		out.Optional = true
	case typed.Enum:
		out.Names = t.Enum.Members
	case typed.ID:
		for _, p := range b.layout.Kinds[t.Process].Members {
			out.Names = append(out.Names, p.Name)
		}
	case typed.TaggedUnion:
		for i, member := range t.Cases {
			out.Fields = append(out.Fields, b.field(t.Enum.Members[i], member))
		}
	case typed.Struct:
		out.Name = t.Name
		for _, field := range t.Fields {
			out.Fields = append(out.Fields, b.field(field.Name, field.Type))
		}
		if t.Tuple {
			out.Kind = system.Tuple
		}
	case typed.Map, typed.Array, typed.Set, typed.Seq:
		out.Key, out.Item = b.typeOf(t.Index), b.typeOf(t.Elem)
	}
	b.types[t] = out
	return out
}
