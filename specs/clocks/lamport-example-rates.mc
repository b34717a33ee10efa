// The textbook's three clocks that run at different rates, and Lamport's correction
// of them.
//
// The clocks gain 6, 8 and 10 in each row of the table. Left alone, they show two
// messages arriving before they were sent. So a receiver that is behind jumps to one
// more than the stamp.
param bug: enum {
    None,
    Uncorrected, // no clock ever jumps
    AlwaysAdds   // the usual max(clock, stamp) + 1: sound, but not the printed numbers
} = None

type Letter = enum { A, B, C, D }
type Cell = struct { at: Clock, row: int }

const Rows = 10
const Rate = [6, 8, 10]
const Leaves: [Letter]Cell = [Cell(0, 1), Cell(1, 3), Cell(2, 6), Cell(1, 8)]
const Arrives: [Letter]Cell = [Cell(1, 2), Cell(2, 4), Cell(1, 7), Cell(0, 9)]

message Note(letter: Letter, stamp: int)

process Clock[3] {
    var column: seq[int] = [0]

    def coming = Cell(self, len(column))
    def ticked = column[len(column) - 1] + Rate[self]

    proc show(time: int) {
        for m in Letter where Leaves[m] == coming { send Note(m, time) to Arrives[m].at }
        column += [time]
    }

    action tick when len(column) < Rows && !(coming in Arrives) { show(ticked) }

    on Note(m, stamp) when Arrives[m] == coming {
        if bug == Uncorrected { show(ticked) }
        else if bug == AlwaysAdds { show(max(ticked, stamp) + 1) }
        else { show(max(ticked, stamp + 1)) }
    }
}

def filled(c: Cell) = c.row < len(c.at.column)
def reading(c: Cell) = c.at.column[c.row]
def receipts = [reading(Arrives[A]), reading(Arrives[B]), reading(Arrives[C]), reading(Arrives[D])]

invariant sent_first: forall m in Letter: filled(Arrives[m]) -> reading(Leaves[m]) < reading(Arrives[m])
reachable jumps: filled(Arrives[C]) && reading(Arrives[C]) > Arrives[C].row * Rate[1]
temporal ends: terminates

final printed_receipts: receipts == [16, 40, 61, 70]
final printed_table:
    Clock[0].column == [0, 6, 12, 18, 24, 30, 36, 42, 48, 70]
    && Clock[1].column == [0, 8, 16, 24, 32, 40, 48, 61, 69, 77]
    && Clock[2].column == [10 * row for row in 0..Rows-1]
final other_receipts when bug == AlwaysAdds: receipts == [17, 41, 62, 71]

cost messages: max(sent) == 4

test "the table" {}
test "uncorrected, a message arrives before it leaves" { bug = Uncorrected; fails sent_first }
test "the usual rule gives other numbers" {
    bug = AlwaysAdds
    fails printed_receipts
    holds sent_first, other_receipts
}
