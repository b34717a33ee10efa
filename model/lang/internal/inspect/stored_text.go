package inspect

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/mc/mc/model/system"
)

// StoredText returns the text by which checkpoints know a source. That is its own, except for a few files of the
// catalogue, which the first release had with other spacing.
func StoredText(source system.Source) string {
	pairs := releasedSpacing[fmt.Sprintf("%.8x", sha256.Sum256([]byte(source.Text)))]
	if pairs == nil {
		return source.Text
	}
	return strings.NewReplacer(pairs...).Replace(source.Text)
}

// releasedSpacing has, by the checksum of such a file, pairs of a text in it and its released spelling.
// An edit of the file ends its checkpoints in any case, and its entry can then go.
var releasedSpacing = map[string][]string{
	"56212151b6892f20": {"3     //", "3 //", "delivered)-1", "delivered) - 1"}, // alternating-bit.mc
	"f4e09a4d98e2b368": {"(Order)-1", "(Order) - 1"},                           // lamport-example-diagram.mc
	"0752aa71374cb38a": {"Rows-1", "Rows - 1"},                                 // lamport-example-rates.mc
	"536599f5e3fc0582": {"Locks-1", "Locks - 1", "N-1", "N - 1"},               // lib-locks.mc
	"2dc661c075ad32d3": {"Sites-1", "Sites - 1"},                               // lib-snapshot.mc
	"9e3d3069d0e9f86c": {"N                             //", "N //"},           // itai-rodeh.mc
	"599429dc6db2c3f4": {"[goal - 1]", "[goal-1]"},                             // filter-lock.mc
}
