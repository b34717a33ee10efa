package system

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Class is something that fairness does not let wait for ever: a process, an
// action instance or a message. The name is its identity, and reads as a noun.
type Class struct {
	Name   string
	Strong bool

	// Dated says that the name has epochs in it, as the source of the edge has them.
	// Epoch is then the first, and Pattern the name with each as "@" and its
	// distance from the first. A shift changes Epoch, and keeps Pattern.
	Dated   bool
	Epoch   int64  `json:",omitempty"`
	Pattern string `json:",omitempty"`
}

// ClassOf returns the class whose name has a list of values between two texts.
func ClassOf(before string, values []Value, after string) Class {
	var class Class
	var mark func(Value) Value
	mark = func(v Value) Value {
		if v.Kind == Epoch {
			if !class.Dated {
				class.Dated, class.Epoch = true, v.Int
			}
			return Value{Kind: Symbol, Name: "@" + strconv.FormatInt(v.Int-class.Epoch, 10)}
		}
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = mark(item)
		}
		return v
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = mark(v).String()
	}
	name := before + strings.Join(texts, ", ") + after
	if !class.Dated {
		return Class{Name: name}
	}
	class.Pattern = name
	return class.Shifted(0)
}

var markedEpoch = regexp.MustCompile(`@-?\d+`)

// Shifted returns the class with by added to every epoch in it.
func (c Class) Shifted(by int64) Class {
	if !c.Dated {
		return c
	}
	c.Epoch += by
	c.Name = markedEpoch.ReplaceAllStringFunc(c.Pattern, func(mark string) string {
		distance, _ := strconv.ParseInt(mark[1:], 10, 64) // ClassOf wrote it
		return strconv.FormatInt(c.Epoch+distance, 10)
	})
	return c
}
