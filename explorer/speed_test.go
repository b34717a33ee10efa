package explorer

import "testing"

// The toys' own time is part of these figures; a profile tells it apart.
func BenchmarkSearch(b *testing.B) {
	for _, c := range []struct {
		name  string
		toy   *toy
		graph bool
	}{
		{"one word", grid(5, 11), false}, {"two words", grid(13, 11), false}, {"wide", grid(45, 11), false},
		{"graph", grid(5, 11), true}, {"deep", chain(2_000_000), false}, {"tiny", grid(5, 3), false},
	} {
		b.Run(c.name, func(b *testing.B) {
			var r *Result
			for b.Loop() {
				var err error
				r, err = searchOrBuild(b, c.toy, c.graph)
				if err != nil {
					b.Fatal(err)
				}
				r.Close()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(r.Transitions), "ns/transition")
			b.ReportMetric(float64(r.Memory)/float64(r.States), "bytes/state")
		})
	}
}

func searchOrBuild(b *testing.B, toy *toy, graph bool) (*Result, error) {
	if !graph {
		return Search(b.Context(), toy.info(), toy, nil, Options{})
	}
	g, err := BuildGraph(b.Context(), toy.info(), toy, nil, Options{})
	if err != nil {
		return nil, err
	}
	return g.Result, nil
}
