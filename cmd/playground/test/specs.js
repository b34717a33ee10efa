// Small specs for the tests.

/** Has LIMIT + 1 states. */
export const counter = `param LIMIT = 3
// How far it has got.
var total: 0..LIMIT = 0

action up when total < LIMIT { total += 1 }
action reset when total == LIMIT { total = 0 }

invariant small: total <= 3
`;

/** Has one cycle of two billion states, which no engine gets round during a test. */
export const endless = `var x: 1..2147483646 = 1
action scramble { x = x * 16807 % 2147483647 }
invariant positive: x > 0
`;
