// The Needham-Schroeder public-key protocol, with Lowe's attack and his repair.
//
// Two agents prove who they are by returning each other's nonces (Needham and Schroeder,
// 1978). {m}B is m, sealed with B's public key:
//
//     A to B: {Na, A}B      B to A: {Na, Nb}A      A to B: {Nb}B
//
// If A talks to a dishonest agent, that agent can pass her first message on to B, have her
// open B's reply, and so pose as A. In the repair, the reply also names B (Lowe, "Breaking
// and Fixing the Needham-Schroeder Public-Key Protocol using FDR", 1996).
//
// The intruder is the network, and also an agent with a key and a nonce of its own. It
// cannot break a seal. Each honest agent runs the protocol once, and knows all public keys.
param Initiators = 1
param Responders = 1
param bug: enum {
    None,
    Original // the reply does not name the responder
} = None
require Initiators >= 1 && Responders >= 1

deadlock allowed

type Agent = enum { A(id: Initiator), B(id: Responder), I }
type Nonce = enum { Na(of: Initiator), Nb(of: Responder), Ni }
type Text = enum {
    Hello(nonce: Nonce, name: Agent),
    Reply(yours: Nonce, mine: Nonce, name: Agent?),
    Confirm(nonce: Nonce)
}

message Sealed(key: Agent, text: Text)

process Initiator[Initiators] {
    var partner: Agent? = none
    var done = false

    optional action begin(other in Agent) when partner == none && !(other is A) {
        partner = other
        send Sealed(other, Hello(Na(self), A(self))) to Intruder
    }

    on Sealed(_, Reply(mine, theirs, name))
        when partner != none && !done && mine == Na(self) && name == signed(partner) {
        done = true
        send Sealed(partner, Confirm(theirs)) to Intruder
    }

    on else {}
}

process Responder[Responders] {
    var partner: Agent? = none
    var done = false

    on Sealed(_, Hello(theirs, name)) when partner == none && !(name is B) {
        partner = name
        send Sealed(name, Reply(theirs, Nb(self), signed(B(self)))) to Intruder
    }

    on Sealed(_, Confirm(mine)) when partner != none && mine == Nb(self) { done = true }

    on else {}
}

def signed(name: Agent): Agent? = if bug == Original then none else name

process Intruder {
    var known: set[Nonce] = {Ni}
    var overheard: set[Sealed] = {}

    on Sealed(key, text) {
        if key == I { known += nonces(text) } else { overheard += {Sealed(key, text)} }
    }

    // It decides when each message arrives, so it loses nothing by sending one at a time.
    optional action replay(m in overheard) when len(network) == 0 { deliver(m) }
    optional action compose when len(network) == 0 {
        choose key in Agent, text in Text where nonces(text) - known == {}
        deliver(Sealed(key, text))
    }

    // Only the owner of the key can open a message, so nobody else is sent it.
    proc deliver(m: Sealed) {
        match m.key {
            A(a) => send m to a
            B(b) => send m to b
            I => require false
        }
    }
}

def nonces(text: Text): set[Nonce] = match text { Hello(n, _) => {n}, Reply(m, n, _) => {m, n}, Confirm(n) => {n} }

// Who has finished a run with an honest agent is right about it: that agent ran with them.
invariant initiator_genuine: forall a in Initiator, b in Responder: b.done && b.partner == A(a) -> a.partner == B(b)
invariant responder_genuine: forall a in Initiator, b in Responder: a.done && a.partner == B(b) -> b.partner == A(a)
invariant secret: (forall a in Initiator: a.partner is B -> !(Na(a) in Intruder.known))
    && (forall b in Responder: b.partner is A -> !(Nb(b) in Intruder.known))
reachable honest_run: exists a in Initiator, b in Responder: a.done && b.done && b.partner == A(a)
reachable with_intruder: (exists a in Initiator: a.done && a.partner == I) && exists b in Responder: b.done

test "one of each" { Initiators = 1 }
test "two initiators" { Initiators = 2 }
test "two responders" { Responders = 2 }
test "Lowe's attack" { bug = Original; fails initiator_genuine, secret; holds responder_genuine }
