package wasm

// Where sharesMemory holds, a module imports the memory of the checker, and all engines use one instance of it.
// Each engine has a stretch of that memory. The module's only global is the address of the stretch, its base,
// which the host sets before each call.

const (
	baseGlobal = 0
	// The names under which a module imports the memory, and exports the function that sets the base.
	memoryName, setBaseName = "memory", "setBase"
)

// addBase turns an offset in the engine's memory, which is on the stack, into an address.
func (a *assembler) addBase() {
	if sharesMemory {
		a.indexed(opGlobalGet, baseGlobal)
		a.op(i32Add)
	}
}

// addSetBase adds the function that sets the base to its first parameter.
func (c *code) addSetBase() {
	a := &assembler{params: functionParams}
	a.get(0)
	a.indexed(opGlobalSet, baseGlobal)
	a.i32(0)
	c.exports = append(c.exports, exportEntry(setBaseName, kindFunc, c.add(a)))
}
