process P[4] symmetric {
    var partner: neighbors(self) = any
    action a(q in neighbors(self)) when partner.partner == self { partner = q }
}
invariant i: forall p in P: p.partner != p
