var shared = 0
message Ping
proc ping { send Ping to Node } // want `an object cannot send`
def current = shared // want `sees only its own variables`

object Register {
    var value = 0
    durable var kept = 0 // want `need no durable`
    var clock: epoch = 0 // want `cannot hold, take or return an epoch`
    action tick {} // want `has ops, not actions`
    invariant small: value < 3 // want `move this out`
    op read(): int { return value }
    op read() {} // want `given twice`
    op write(v: int) { value = v }
    op peek(): int { if value > 0 { return 1 } } // want `without a result`
    op poke() { return 1 } // want `has no result`
    op bare(): int { return } // want `expected a value of type int`
    op who(): int { return self } // want `has no self`
    op leak() { shared = 1 } // want `sees only its own variables`
    op indirect(): int { return current }
    op talk() { ping() }
    op draw() { random v in 0..1 } // want `use choose`
    op check() { assert value == 0 } // want `use require`
    op nest() { invoke Register.write(1) } // want `cannot invoke`
    op answer() { respond } // want `with return`
}
object Empty {} // want `has no op`

def pure(): int { respond 1; return 1 } // want `a def has no effects`

process Node[2] {
    object Inner { op f {} } // want `at top level`
    action a { invoke Registr.read() } // want `unknown object .*Register`
    action b { invoke Register.raed() } // want `has no op raed`
    action c { invoke write(1) } // want `invoke Register.write`
    action d { invoke Register.write() } // want `takes 1 argument`
    action e { invoke Register.write(true) } // want `expected int`
    action f { respond true } // want `expected int`
    action g { Register.write(1) } // want `not called directly`
    action h { shared = Register.value } // want `only its own ops see`
    action i { respond nope } // want `unknown name`
}

linearizable one: Nothing // want `unknown object`
refines two: Register with value = shared // want `write linearizable name: Register`
