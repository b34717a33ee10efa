process P {
    var d: 0..1 = 1
    var z: bool = false
    action a when !z { z = true }
    action b when !z && 1 / Q.d == 0 { }
}
process Q {
    var d: 0..1 = 1
    action a when d == 1 { d = 0 }
}
