process P[2] symmetric {
    var partner: neighbors(self)? = none
    var other: neighbors(self) = any
    var x: bool = false
    action a(q in neighbors(self)) when partner == none { partner = q }
    action b when partner != none { x = true }
}
