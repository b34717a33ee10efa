package explorer

import "github.com/mc/mc/model/system"

// FromFirstRelease reports that the first release made the checkpoint's folder. A nil Checkpoint has none.
func (c *Checkpoint) FromFirstRelease() bool { return c != nil && c.folder.FromFirstRelease() }

// BegunWithoutSymmetry reports that the first release saved a search without symmetry reduction, and
// that none with it has been saved since. That release found the reduction sound for fewer specs.
// The arguments are those of Search. A nil Checkpoint has saved nothing.
func (c *Checkpoint) BegunWithoutSymmetry(info *system.Info, watches []Watch, options Options) bool {
	if !c.FromFirstRelease() {
		return false
	}
	return c.hasOnlyWithoutSymmetry(problem{info: info, watches: watches}, options)
}

// GraphBegunWithoutSymmetry reports that a graph was saved without symmetry reduction, and none with it since.
// Earlier releases had that reduction for no graph. The arguments are those of BuildGraph.
func (c *Checkpoint) GraphBegunWithoutSymmetry(info *system.Info, watches []Watch, options Options) bool {
	return c != nil && c.hasOnlyWithoutSymmetry(problem{info: info, watches: watches, graph: true}, options)
}

func (c *Checkpoint) hasOnlyWithoutSymmetry(p problem, options Options) bool {
	saved := func(symmetry bool) bool {
		under := func(order bool) string {
			return p.keyUnder(system.Reductions{Symmetry: symmetry, Order: order}, options)
		}
		return c.folder.Has(under(false)) || options.View.Reduce.Order && c.folder.Has(under(true))
	}
	return saved(false) && !saved(true)
}
