// Package lists has what package slices lacks.
package lists

// Map applies f to each item. It returns nil for none.
func Map[A, B any](items []A, f func(A) B) []B {
	if len(items) == 0 {
		return nil
	}
	results := make([]B, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
