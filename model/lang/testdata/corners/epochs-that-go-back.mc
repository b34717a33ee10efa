var a: epoch = 0
var b: epoch = 0
action x when a - b < 3 { b -= 1 }
action y when a > b { a = a - 1 }
bound r: a - b <= 2
