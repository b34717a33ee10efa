package alternate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"testing"

	"github.com/mc/mc/explorer/memory"
)

// A fake is an engine that needs some work, and some bytes for each unit of it.
type fake struct {
	needs, step  Work
	bytesPerWork float64
	expected     Work
	fails        error
	// mostBytes, unless 0, is where the engine moves its data to a disk.
	mostBytes int64

	spent  Work
	bytes  int64
	starts int
}

// A match is a contest between two fakes.
type match struct {
	explicit, symbolic fake
	memory, peak       int64
	known, forecast    Work
}

func (m *match) work(f *fake, pace func(Work) (limit int64, err error)) error {
	f.starts++
	defer func() { f.bytes = 0 }()
	for done := Work(0); ; {
		limit, err := pace(done)
		if err != nil {
			return err
		}
		if done == f.needs {
			return f.fails
		}
		step := min(cmp.Or(f.step, 1e6), f.needs-done)
		done, f.spent = done+step, f.spent+step
		f.bytes = min(int64(done*f.bytesPerWork), cmp.Or(f.mostBytes, math.MaxInt64))
		if f.bytes > limit {
			return &memory.Error{}
		}
		m.peak = max(m.peak, m.explicit.bytes+m.symbolic.bytes)
	}
}

func (m *match) run() (symbolic bool, err error) {
	limit := cmp.Or(m.memory, math.MaxInt64)
	return Contest{
		Memory: limit, Known: m.known, Forecast: func() Work { return m.forecast },
		Explicit: func(pace ExplicitPace) error {
			return m.work(&m.explicit, func(done Work) (int64, error) { return limit, pace(done, m.explicit.bytes) })
		},
		Symbolic: func(pace SymbolicPace) error {
			return m.work(&m.symbolic, func(done Work) (int64, error) {
				return pace(Status{Work: done, Bytes: m.symbolic.bytes, Expected: m.symbolic.expected})
			})
		},
	}.Run()
}

func TestTheWinnerDoesNotDependOnWhereTheExplicitEngineReports(t *testing.T) {
	winners := map[bool]int{}
	for needs := Work(1e7); needs < 2e9; needs *= 1.07 {
		var first bool
		for i, step := range []Work{1e6, 7.7e7, 1e9, 1e10} {
			m := match{explicit: fake{needs: 3e9, step: step}, symbolic: fake{needs: needs}}
			symbolic, err := m.run()
			if i == 0 {
				first = symbolic
			}
			if err != nil || symbolic != first {
				t.Fatalf("with %g of symbolic work and steps of %g: %v, %v", needs, step, symbolic, err)
			}
		}
		winners[first]++
	}
	if len(winners) != 2 {
		t.Errorf("one engine always wins: %v", winners)
	}
}

func TestTheSharesKeepToTheirAims(t *testing.T) {
	const long = 1e10
	for name, c := range map[string]struct {
		match
		wantSymbolic bool
		most         Work
	}{
		"small": {match{explicit: fake{needs: 1e8}, symbolic: fake{needs: 1}}, false, 1e8},
		"bad diagrams": {
			match{explicit: fake{needs: long}, symbolic: fake{needs: 1e15, expected: long}}, false, 1.3 * long,
		},
		"good diagrams": {
			match{explicit: fake{needs: 1e15}, symbolic: fake{needs: long, expected: 1e15}}, true, 3 * long,
		},
		"known and bad": {
			match{explicit: fake{needs: long}, symbolic: fake{needs: 1e15}, known: long}, false, 1.3 * long,
		},
		"known and good": {
			match{explicit: fake{needs: 1e15}, symbolic: fake{needs: long}, known: 1e15}, true, long,
		},
	} {
		symbolic, err := c.run()
		if spent := c.explicit.spent + c.symbolic.spent; err != nil || symbolic != c.wantSymbolic || spent > c.most {
			t.Errorf("%s: symbolic is %v after %g, with the error %v", name, symbolic, spent, err)
		}
		if c.explicit.starts > 1 || c.symbolic.starts > 1 {
			t.Errorf("%s: an engine lost its progress", name)
		}
	}
}

func TestAnEngineThatFitsAloneAnswersWithinTheLimit(t *testing.T) {
	const limit, needs = 1 << 30, 5e9
	sizes := []float64{0.01, 0.4, 0.95, 1.5, 30}
	for _, explicit := range sizes {
		for _, symbolic := range sizes {
			for _, expected := range []Work{0, 1e15} {
				m := match{
					explicit: fake{needs: needs, bytesPerWork: explicit * limit / needs},
					symbolic: fake{needs: needs, bytesPerWork: symbolic * limit / needs, expected: expected},
					memory:   limit,
				}
				bySymbolic, err := m.run()
				fits := explicit < 1 || symbolic < 1
				if fits != (err == nil) || !fits && bySymbolic || m.peak > limit+limit/50 {
					t.Errorf("sizes %g and %g, expecting %g: error %v, peak %d",
						explicit, symbolic, expected, err, m.peak)
				}
			}
		}
	}
}

func TestDiagramsThatWereCrowdedOutEarlyGetATrial(t *testing.T) {
	const limit, long = 1 << 20, 1e10
	onDisk := fake{needs: long, bytesPerWork: 1, mostBytes: limit}
	inMemory := fake{needs: long, bytesPerWork: 0.9 * limit / firstMark}
	diagrams := func(needs, expected Work) fake {
		return fake{needs: needs, bytesPerWork: 1, mostBytes: limit / 2, expected: expected}
	}
	for name, c := range map[string]struct {
		match
		wantSymbolic bool
		most         Work
	}{
		"quick":       {match{explicit: onDisk, symbolic: diagrams(1e8, 0), forecast: 1e9}, true, 1e9},
		"hopeless":    {match{explicit: onDisk, symbolic: diagrams(1e9, 1e15)}, true, 2e9},
		"bad":         {match{explicit: onDisk, symbolic: diagrams(1e15, 0), forecast: 1e9}, false, 1.1 * long},
		"nearly done": {match{explicit: onDisk, symbolic: diagrams(1e8, 0)}, false, 1.01 * long},
		"no disk":     {match{explicit: inMemory, symbolic: diagrams(1e9, 0), forecast: 1e9}, true, 2e9},
	} {
		c.memory = limit
		symbolic, err := c.run()
		spent := c.explicit.spent + c.symbolic.spent
		if err != nil || symbolic != c.wantSymbolic || spent > c.most || c.peak > limit {
			t.Errorf("%s: symbolic is %v after %g and %d bytes, with the error %v", name, symbolic, spent, c.peak, err)
		}
	}
}

func TestAnEngineThatFailsLeavesTheQuestionToTheOther(t *testing.T) {
	broken := errors.New("broken")
	m := match{explicit: fake{needs: 1e9}, symbolic: fake{needs: 1, fails: broken}}
	if symbolic, err := m.run(); symbolic || err != nil {
		t.Errorf("after a symbolic error: %v, %v", symbolic, err)
	}
	m = match{explicit: fake{needs: 1e9, fails: broken}, symbolic: fake{needs: 1e10}}
	if symbolic, err := m.run(); symbolic || err != broken {
		t.Errorf("after an explicit error: %v, %v", symbolic, err)
	}
	m = match{
		explicit: fake{needs: 1e15, bytesPerWork: 1}, memory: 1 << 30,
		symbolic: fake{needs: 5e9, bytesPerWork: 0.1, expected: 1e15, fails: context.Canceled},
	}
	if symbolic, err := m.run(); !symbolic || err != context.Canceled || m.explicit.starts != 1 {
		t.Errorf("after an interrupt of the symbolic engine alone: %v, %v", symbolic, err)
	}
	m = match{explicit: fake{needs: 1, fails: ErrNoRoom}, symbolic: fake{needs: 1e10}}
	if symbolic, err := m.run(); !symbolic || err != nil {
		t.Errorf("with a full disk: %v, %v", symbolic, err)
	}
}

func TestAForecastIsNearTheWorkOfABellAndSilentOnAPlain(t *testing.T) {
	highest := func(size func(depth int) int64) (forecast, total Work) {
		var coarse, fine Levels
		for depth := range 60 {
			fine.Add(depth, size(depth), total+1)
			early := fine.Forecast()
			total += Work(size(depth))
			fine.Add(depth, size(depth), total)
			coarse.Add(depth, size(depth), total)
			if early != fine.Forecast() || early != coarse.Forecast() {
				t.Fatalf("at depth %d the forecast depends on the reports", depth)
			}
			forecast = max(forecast, early)
		}
		return forecast, total
	}
	forecast, total := highest(func(d int) int64 { return 1 + int64(1e6*math.Exp(-float64((d-30)*(d-30))/100)) })
	if forecast < 0.8*total || forecast > 1.2*total {
		t.Errorf("a bell of %g has the forecast %g", total, forecast)
	}
	if forecast, _ := highest(func(d int) int64 { return int64(1000 + d%3) }); forecast != 0 {
		t.Errorf("a plain has the forecast %g", forecast)
	}
}
