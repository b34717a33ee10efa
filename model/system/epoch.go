package system

import "errors"

// ErrEpochRange is the error for a run whose true epochs do not fit in 64 bits.
// States hold only the distances between epochs, so a search can follow such a run.
var ErrEpochRange = errors.New("a run takes an epoch past 64 bits")

// AddEpochs returns a + b, or ErrEpochRange.
func AddEpochs(a, b int64) (int64, error) {
	sum := a + b
	if (sum < a) != (b < 0) {
		return 0, ErrEpochRange
	}
	return sum, nil
}
