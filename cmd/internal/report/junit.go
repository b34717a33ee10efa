package report

import (
	"encoding/xml"
	"io"
	"math"
	"path/filepath"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

type junitTotals struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     float64 `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []*junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    float64       `xml:"time,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	// Output says that a pass is within bounds or vacuous. The name stays as it is,
	// since other systems follow a case by its name.
	Output string `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Body    string `xml:",chardata"`
}

// WriteJUnit writes a case for each test, parameter set and property. What is
// inconclusive is an error, since a skipped case would look like a pass.
func WriteJUnit(w io.Writer, suites []*Suite) error {
	all := junitSuites{junitTotals: junitTotals{Name: "mc"}}
	for _, u := range suites {
		suite := junitSuite{junitTotals: junitTotals{Name: u.Name}}
		if u.Err != nil {
			suite.Cases = append(suite.Cases, u.brokenCase("load", system.Position{File: u.Name}, u.Err))
		}
		if u.NotLoaded != "" {
			c := u.newCase("load", system.Position{File: u.Name})
			c.Error = &junitProblem{Message: u.NotLoaded, Type: properties.Inconclusive.String()}
			suite.Cases = append(suite.Cases, c)
		}
		for _, result := range u.Results {
			suite.Cases = append(suite.Cases, u.junitCases(result)...)
		}
		all.add(suite)
	}
	if all.Tests == 0 { // an empty report would look like a pass
		none := &junitCase{Name: "find tests", Class: "mc", Failure: &junitProblem{Message: noTest, Type: "no test"}}
		all.add(junitSuite{junitTotals{Name: "mc"}, []*junitCase{none}})
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func (all *junitSuites) add(suite junitSuite) {
	for _, c := range suite.Cases {
		suite.count(c)
		all.count(c)
	}
	if len(suite.Cases) > 0 {
		all.Suites = append(all.Suites, suite)
	}
}

func (t *junitTotals) count(c *junitCase) {
	t.Tests++
	t.Time = milliseconds(t.Time + c.Time)
	if c.Failure != nil {
		t.Failures++
	} else if c.Error != nil {
		t.Errors++
	}
}

// milliseconds rounds seconds, which keeps an exponent out of their spelling.
func milliseconds(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }

func (u *Suite) newCase(name string, at system.Position) *junitCase {
	return &junitCase{Name: name, Class: u.Name, File: filepath.ToSlash(at.File), Line: at.Line}
}

func (u *Suite) brokenCase(name string, at system.Position, err error) *junitCase {
	c := u.newCase(name, at)
	c.Error = &junitProblem{Message: "could not run", Type: "bad spec", Body: err.Error()}
	return c
}

// junitCases gives the members of a family one case, which the first failure decides.
func (u *Suite) junitCases(result spectest.Result) []*junitCase {
	var cases []*junitCase
	if result.Err != nil {
		cases = append(cases, u.brokenCase(result.Test.Name, result.Test.At, result.Err))
	}
	byName := map[string]*junitCase{}
	for _, judged := range result.Cases {
		name := join(" / ", result.Test.Name, Label(judged.Instance.Params, ""), judged.Property)
		c := byName[name]
		if c == nil {
			c = u.newCase(name, judged.At)
			byName[name] = c
			cases = append(cases, c)
		}
		if judged.WithinBounds || judged.Vacuous {
			c.Output += complaint([]spectest.Case{judged}) + "\n"
		}
		if judged.Verdict == properties.Holds || c.Failure != nil {
			continue
		}
		problem := &junitProblem{
			Message: complaint([]spectest.Case{judged}),
			Type:    judged.Verdict.String(),
			Body:    Style{}.evidence(judged),
		}
		if judged.Verdict == properties.Violated {
			c.Failure, c.Error = problem, nil
		} else if c.Error == nil {
			c.Error = problem
		}
	}
	for _, c := range cases {
		c.Time = milliseconds(result.Elapsed.Seconds() / float64(len(cases)))
	}
	return cases
}
