// The bounds of a remainder make the range check in wrap fold away. The one in jump stays.
var n: 0..4 = 0

action wrap { n = (n + 1) % 5 }
action jump when n > 0 {
    choose step in 1..2
    n += step
}

invariant small: n < 4
