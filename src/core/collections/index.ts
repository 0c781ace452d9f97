export type NonEmpty<Item> = [Item, ...Item[]];

/** Splits items by a key, keeping their order. */
export function partition<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => unknown,
): NonEmpty<Item>[] {
  const parts = new Map<unknown, NonEmpty<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const part = parts.get(key);
    if (part) part.push(item);
    else parts.set(key, [item]);
  }
  return [...parts.values()];
}

/** The first item with each key. */
export function distinctBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return partition(items, keyOf).map(([first]) => first);
}

/** The value under a key of a Map or a WeakMap, which is made and stored if there is none. */
export function getOrMake<Key, Value>(
  map: Pick<Map<Key, Value>, 'get' | 'has'> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = make();
  map.set(key, value);
  return value;
}

/**
 * A function that works a value out once for each object, and keeps it on the object, unseen. With a
 * WeakMap each value outlives the collector's quick passes, which took a seventh of a survey.
 */
export function oncePerObject<Key extends object, Value>(
  make: (key: Key) => Value,
): (key: Key) => Value {
  const slot = Symbol();
  return (key) => {
    const known = (key as Record<symbol, Value | undefined>)[slot];
    if (known !== undefined) return known;
    const value = make(key);
    Reflect.defineProperty(key, slot, { value });
    return value;
  };
}
