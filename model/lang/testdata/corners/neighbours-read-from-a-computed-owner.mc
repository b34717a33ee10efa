process P[4] on star {
    var partner: neighbors(self)? = any
    var s: set[neighbors(self)] = {}
    action a when partner != none && partner.partner == self && !(self in partner.s) { s += {partner} }
    action b when partner != none { s = partner.s }
}
