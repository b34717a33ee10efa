package lang

import "github.com/mc/mc/model/system"

// DefaultTest returns the test that stands in where a spec declares none. It is
// named "defaults", sets nothing, and expects all properties to hold.
func (s *Spec) DefaultTest() Test {
	return Test{Name: "defaults", At: system.Position{File: s.Sources()[0].Name, Line: 1}, spec: s}
}

// Expectations returns the names of the spec's assertions and properties, whatever
// their when. It leaves out the built-in ones, and costs that only report a figure.
func (s *Spec) Expectations() []string {
	names := append([]string(nil), s.checked.Spec.Asserts...)
	for _, property := range s.checked.Spec.Properties {
		if property.Cost == nil || property.Cost.Compare != "" {
			names = append(names, property.Name)
		}
	}
	return names
}

// OnlyDefines reports whether the file has no process, action or property, and so
// is of use only as an import.
func (s *Spec) OnlyDefines() bool {
	spec := s.checked.Spec
	return len(spec.Processes)+len(spec.Top.Actions)+len(spec.Properties)+len(spec.Asserts) == 0
}
