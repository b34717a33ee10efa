package analysis

// IsBuiltin reports whether a name has a description as a built-in.
func IsBuiltin(name string) bool {
	_, found := builtins[name]
	return found
}
