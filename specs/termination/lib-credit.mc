// Mattern's credit recovery. Node 0 starts the computation with all the credit, and
// each Work message takes half of its sender's. A node that turns passive sends its
// credit back to the bank at node 0, and a full bank means that all is over.
//
// The importing spec says in `merges` whether an active node keeps arriving credit.
import "lib-computation.mc"

param Units = pow(2, Budget) // the whole credit: enough for every halving to be exact
param bug: enum {
    None,
    CopiesCredit, // a message takes all of the credit, and its sender keeps it too
    DropsCredit   // an active node throws arriving credit away
} = None
require Units >= 1

message Work(share: int)
message Back(share: int)

var bank: int = 0

process Node[N] {
    var active: bool = self == 0
    var credit: int = if self == 0 then Units else 0

    optional action work(q in neighbors(self)) when active && budget > 0 {
        budget -= 1
        if bug == CopiesCredit {
            send Work(credit) to q
        } else {
            send Work(credit / 2) to q
            credit -= credit / 2
        }
    }

    action rest when active {
        active = false
        send Back(credit) to 0
        credit = 0
    }

    on Work(share) when !active { active = true; credit = share }

    on Work(share) when active {
        if bug != DropsCredit {
            if merges { credit += share } else { send Back(share) to 0 }
        }
    }

    on Back(share) {
        bank += share
        if bank == Units { announced = true }
    }
}

// As commonly printed, this sum leaves out the bank and the credit on its way there.
invariant conserved: Units == bank + sum(p in Node: p.credit) +
    sum(Work(share) in network: share) + sum(Back(share) in network: share)
invariant funded: (forall p in Node: p.active == (p.credit > 0)) &&
    (forall Work(share) in network: share > 0) && (forall Back(share) in network: share > 0)

// Once the computation is over, the last credit is already on its way.
cost delay: max(sent from terminated) == 0
