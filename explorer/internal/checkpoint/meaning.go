package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// meanings has, for each instance that was searched in a folder, the rules whose meaning was
// revised since the first release: system.Info.Revised by Digest. The first release wrote no such
// record, and its folders have nothing revised.
//
// The record belongs to the folder and not to a search, because a change of meaning
// may change a search's key too, and it would then start afresh without a word.
type meanings map[string][]string

// admit refuses an instance that meant something else when the folder was written.
func (f *Folder) admit(info *system.Info) error {
	known := meanings{}
	recorded, err := f.read(meaningsFile, &known)
	if err != nil {
		return err
	}
	before, searched := known[info.Digest]
	if recorded && !searched {
		known[info.Digest] = info.Revised
		return f.write(meaningsFile, known)
	}
	var changes []string
	for _, rule := range info.Revised {
		if !slices.Contains(before, rule) {
			changes = append(changes, rule)
		}
	}
	for _, rule := range before {
		if !slices.Contains(info.Revised, rule) {
			changes = append(changes, "this mc lacks the rule that "+rule)
		}
	}
	if changes == nil {
		return nil
	}
	return fmt.Errorf("the meaning of the spec has changed since it was saved (%s); "+
		"start afresh: remove the folder, or choose another", strings.Join(changes, "; "))
}
