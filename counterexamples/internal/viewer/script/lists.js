// What JavaScript's arrays lack.

/**
 * Returns the index of the last number that is no greater than a limit, or -1.
 * @param {number[]} ascending
 * @param {number} limit
 */
export function lastAtMost(ascending, limit) {
  let low = 0, high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item), group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/**
 * Returns the greatest of some numbers, and 0 at least. Unlike Math.max, it takes lists of any length.
 * @param {number[]} numbers
 */
export function greatest(numbers) {
  return numbers.reduce((most, n) => Math.max(most, n), 0);
}

/**
 * @param {number} n
 * @param {number} least
 * @param {number} most wins if it is less than least
 */
export function clamp(n, least, most) {
  return Math.min(Math.max(n, least), most);
}
