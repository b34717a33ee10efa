package machine

// Met makes the worker a system.PremiseWorker.
func (w *worker) Met() (met []bool) {
	for _, mark := range w.engine.Marks() {
		met = append(met, mark != 0)
	}
	return met
}
