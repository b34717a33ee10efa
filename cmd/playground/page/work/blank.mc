// Say here what the spec describes.
var n: 0..3 = 0

action count_up when n < 3 { n += 1 }
action reset when n == 3 { n = 0 }

invariant small: n <= 3
