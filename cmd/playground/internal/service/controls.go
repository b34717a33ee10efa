package service

import (
	"strings"

	"github.com/mc/mc/cmd/internal/checking"
)

// Controls are what a Setting can set for a spec.
type Controls struct {
	Params      []Control `json:"params"`
	Assumptions []Control `json:"assumptions"`
	Tests       []string  `json:"tests"`
}

// A Control is a parameter or an assumption.
type Control struct {
	Name    string   `json:"name"`
	Default string   `json:"default"`
	Choices []string `json:"choices"`
	// Closed says that there are no other values than the choices.
	Closed bool   `json:"closed"`
	Help   string `json:"help"`
}

// controls gives the defaults of the job's test, if the spec still has that, and otherwise the spec's own.
func controls(job Job) (Controls, error) {
	spec, err := job.load()
	if err != nil {
		return Controls{}, err
	}
	test, err := checking.FindTest(spec, job.Setting.Test)
	if err != nil {
		test = spec.DefaultTest()
	}
	all := Controls{Tests: checking.TestNames(spec)}
	params, assumed := test.Defaults()
	for _, param := range params {
		control := Control{Name: param.Name, Default: param.Default, Choices: param.Values, Closed: param.Values != nil}
		if !control.Closed {
			control.Help = "a value, or several to compare, such as 2..5 or 1,3"
		}
		all.Params = append(all.Params, control)
	}
	for _, a := range checking.Assumptions {
		all.Assumptions = append(all.Assumptions, Control{
			Name: a.Name, Default: *a.Field(&assumed), Choices: a.Common, Closed: a.Closed,
			Help: strings.ToLower(strings.ReplaceAll(a.Usage, "`", "")),
		})
	}
	return all, nil
}
