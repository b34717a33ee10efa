const T = 9223372036854775807
var a: {-T - 1, -T, -7, -1, 0, 1, 7, 4294967296, T} = any
var b: {-T - 1, -T, -2, -1, 0, 1, 3, 2147483648, T} = any
var r: int? = none
action d when r == none { r = a / b }
action m when r == none { r = a % b }
action t when r == none { r = a * b }
action s when r == none { r = a - b }
action p when r == none { r = a + b }
action c when r == none { r = a / 3 + b % 7 + a / -4 + (a & b) % 1024 }
action k when r == none { r = a - (-T - 1) }
action l when r == none { r = (a + T) - T }
