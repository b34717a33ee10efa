process P[1] on line {
    var partner: neighbors(self)? = any
    var s: set[neighbors(self)] = any
    var a: [neighbors(self)]bool = any
    action x { partner = self }
    action y { s += {self} }
    action z { a[self] = true }
    action w when len(a) == 0 && s == {} { }
}
