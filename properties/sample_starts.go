package properties

import (
	"errors"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/experiment"
)

// listedBits is the size, in bits, of the largest space in which the configurations of the fault corrupt are listed.
const listedBits = 48

// starts returns where the runs of an experiment on a figure begin. That is where a check's would.
func (s sampleSearch) starts(p *property, e *experiment.Experiment) (experiment.Starts, Origin, error) {
	legitimacy := s.legitimacy(p)
	if legitimacy < 0 {
		starts, exact, err := s.lab.StartStates(s.ctx, e.Cost)
		if !exact {
			return starts, FromForks, err
		}
		return starts, FromStarts, err
	}
	if last := s.last; last.starts == nil || last.legitimacy != legitimacy {
		*last = configurationStarts{} // so that two lists are never held at once
		starts, origin, err := s.startsInConfigurations(legitimacy, e)
		if err != nil {
			return nil, origin, err
		}
		*last = configurationStarts{legitimacy, starts, origin}
	}
	return s.last.starts, s.last.origin, nil
}

// configurationStarts are the starts of the figures that range over the configurations of one stabilizes property.
type configurationStarts struct {
	legitimacy int
	starts     experiment.Starts
	origin     Origin
}

func (s sampleSearch) startsInConfigurations(
	legitimacy int, e *experiment.Experiment,
) (experiment.Starts, Origin, error) {
	space, err := s.configurations(legitimacy)
	if err != nil || len(space.Corruptions) == 0 {
		return experiment.Configurations{Space: space}, FromConfigurations, err
	}
	if space.Size().BitLen() > listedBits {
		return experiment.Corrupted(space, e.Cost.Until, e.Steps), FromCorrupted, nil
	}
	near, err := recoverySearch{s.session}.configurations(space, legitimacy)
	if err == nil && near.Len() == 0 {
		err = experiment.Unsampled("there is no legitimate configuration to corrupt")
	} else if errors.Is(err, errManyCorrupted) {
		return experiment.Corrupted(space, e.Cost.Until, e.Steps), FromCorrupted, nil
	}
	return experiment.Listed{States: near}, FromConfigurations, err
}

// legitimacy returns the stabilizes property in whose configurations the runs of a figure begin, or -1.
func (s sampleSearch) legitimacy(p *property) int {
	id := recoverySearch{s.session}.legitimacyFor(p)
	if p.Kind == system.Stabilizes && id < 0 {
		return p.id
	}
	return id
}

// whyNoStart says why no run of a figure begins in a configuration, or returns "". Where those of the fault
// corrupt are too many to list, it takes that one to be among them.
func (s sampleSearch) whyNoStart(p *property, first system.State) (string, error) {
	legitimacy := s.legitimacy(p)
	if legitimacy < 0 {
		return "state 0 is a configuration, but the runs of " + p.Name + " now begin in the start states", nil
	}
	space, err := s.system.Configurations(s.ctx)
	if err != nil {
		return "", err
	}
	checked := *space
	if space.Size().BitLen() > listedBits {
		checked.Corruptions = nil
	}
	why, err := recoverySearch{s.session}.whyNoConfiguration(&checked, legitimacy, first)
	if errors.Is(err, errManyCorrupted) {
		return "", nil
	}
	return why, err
}

// configurations returns those of a stabilizes property. What keeps it from having any does not end a simulation,
// which has other properties to try.
func (s sampleSearch) configurations(id int) (*system.Space, error) {
	space, err := s.system.Configurations(system.WithMemory(s.ctx, min(s.options.Memory, fewBasesMemory)))
	switch _, short := errors.AsType[*system.MemoryError](err); {
	case err == nil || s.ctx.Err() != nil || isOutgrown(err):
		return space, err
	case short:
		return nil, experiment.Unsampled("its inputs and links can start in too many ways to list")
	}
	name := s.info.Properties[id].Name
	return nil, experiment.Unsampled("its configurations are refused; a check of " + name + " says why")
}
