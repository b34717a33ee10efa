package wasm

import "strconv"

// A control is an i32 that the Engine and the compiled code share. It is a global, since wazero would check the
// bounds of each access to memory. Where the module sharesMemory, it lies at the start of the engine's part.
type control int

const (
	outcomeControl control = iota
	fuelControl
	logControl // the end of the notes that belong to edges
	logLimitControl
	digitsControl // how much of the odometer a paused start is using
	outLimitControl
	factsControl
	onceControl    // not 0 if the start is to pause after one run
	arrivedControl // the arrivals of the source
	columnControl  // see placeColumn
	controlCount
)

func (c control) name() string { return strconv.Itoa(int(c)) }

// controlEntries returns what the global and export sections of a module say of the controls.
func controlEntries() (globals, exports [][]byte) {
	for c := range controlCount {
		globals = append(globals, globalEntry)
		exports = append(exports, exportEntry(c.name(), kindGlobal, int(c)))
	}
	return globals, exports
}

func (a *assembler) getControl(c control) {
	if sharesMemory {
		a.indexed(opGlobalGet, baseGlobal)
		a.memory(i32Load, 4*int(c))
	} else {
		a.indexed(opGlobalGet, int(c))
	}
}

func (a *assembler) setControl(c control, value func()) {
	if sharesMemory {
		a.indexed(opGlobalGet, baseGlobal)
		value()
		a.memory(i32Store, 4*int(c))
	} else {
		value()
		a.indexed(opGlobalSet, int(c))
	}
}
