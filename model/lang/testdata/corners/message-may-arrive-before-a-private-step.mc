message A
message B
process S {
    var n: 0..2 = 0
    action a when n == 0 { n = 1; send A to R }
    action b when n == 1 { n = 2; send B to R }
}
process R {
    var k: 0..3 = 0
    action tick when k == 0 { k = 1 }
    on A when k == 1 { k = 2 }
    on else { assert k != 0; k = 3 }
}
