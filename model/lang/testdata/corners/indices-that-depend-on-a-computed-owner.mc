process P[3] on line {
    var asked: [neighbors(self)]bool = [false for q in neighbors(self)]
    var father: neighbors(self) = any
    action ask when !father.asked[self] { asked[father] = true }
}
