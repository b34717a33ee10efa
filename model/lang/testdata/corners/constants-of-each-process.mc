process P[3] on graph(0-1: 4, 1-2) {
    const W = sum(q in neighbors(self): weight(self, q))
    var x: 0..W = 0
    def room() = W - x
    action a when room() > 0 && next(self).room() >= 0 { x += 2 }
}
