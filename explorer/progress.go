package explorer

import "time"

// report calls Options.Progress, if it is time.
func (s *search) report() {
	if s.reportIsDue() {
		s.options.Progress(s.figures())
	}
}

// pace calls Options.Pace.
func (s *search) pace() error {
	if s.options.Pace == nil {
		return nil
	}
	starts, tally := s.progress.Starts, s.progress.Tally
	if s.progress.Depth < 0 {
		starts = s.store.Len()
	}
	return s.options.Pace(Effort{
		Work: starts + tally.Sources + tally.Transitions, Memory: s.budget.Used(),
		Depth: s.progress.Depth, LevelStates: s.frontier.States,
	})
}

// reportWidening is report for a search that is moving to a wider layout.
func (s *search) reportWidening() {
	if s.reportIsDue() {
		figures := s.figures()
		figures.Widening = true
		s.options.Progress(figures)
	}
}

func (s *search) reportIsDue() bool {
	if s.options.Progress == nil || time.Since(s.reported) < 100*time.Millisecond {
		return false
	}
	s.reported = time.Now()
	return true
}

// figures returns how far the search has come. They stand still while it repeats the level at which it grew.
func (s *search) figures() Progress {
	states, tally := s.ranks.states(), s.progress.Tally
	return Progress{
		States: max(states, s.shown.States), Transitions: max(tally.Transitions, s.shown.Transitions),
		Frontier: states - tally.Sources, Depth: max(s.progress.Depth, 0),
		Memory: s.budget.Used(), Spilled: s.store.Spilled(), StartedAgain: s.startedAgain,
	}
}
