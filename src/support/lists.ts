/** An empty list to share, where one for each op would be most of its memory. */
export const none: readonly never[] = [];

/** The integers from `start` up to but not including `end`. */
export function range(start: number, end: number): number[] {
  const list: number[] = [];
  for (let value = start; value < end; value++) list.push(value);
  return list;
}

export function repeat<T>(value: T, count: number): T[] {
  const list: T[] = [];
  while (list.length < count) list.push(value);
  return list;
}

export function sum(values: readonly number[]): number {
  let result = 0;
  for (const value of values) result += value;
  return result;
}

export function product(values: readonly number[]): number {
  let result = 1;
  for (let index = 0; index < values.length; index++) result *= values[index];
  return result;
}

/** Unlike `Math.min(...values)`, it takes a list of any length. */
export function minimum(values: readonly number[]): number {
  return values.reduce((least, value) => Math.min(least, value), Infinity);
}

export function maximum(values: readonly number[]): number {
  return values.reduce((greatest, value) => Math.max(greatest, value), -Infinity);
}

/** Where each item first stands, as `indexOf` would say. */
export function positionsOf<T>(items: readonly T[]): Map<T, number> {
  const positions = new Map<T, number>();
  for (const [position, item] of items.entries()) if (!positions.has(item)) positions.set(item, position);
  return positions;
}

export function sameItems<T>(a: ArrayLike<T>, b: ArrayLike<T>): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** The position of the last number that is at most `bound`, in an ascending list whose first one is. */
export function lastAtMost(ascending: readonly number[], bound: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (ascending[middle] <= bound) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The map's entry for `key`, which is made on first use. */
export function memoized<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** A value that is made when it is first asked for. */
export function lazy<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
