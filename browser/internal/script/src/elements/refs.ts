// The numbers by which Go refers to elements between calls.

const refs = new WeakMap<Element, number>();
const byRef = new Map<number, WeakRef<Element>>();
const registry = new FinalizationRegistry<number>((ref) => byRef.delete(ref));
/** Starts at random, so that a ref from an earlier document means nothing here. */
let lastRef = Math.floor(Math.random() * 2 ** 48);

export function refOf(element: Element): number {
  let ref = refs.get(element);
  if (ref === undefined) {
    ref = ++lastRef;
    refs.set(element, ref);
    byRef.set(ref, new WeakRef(element));
    registry.register(element, ref);
  }
  return ref;
}

/** Returns null for an element that has left the page. */
export function resolve(ref: number): Element | null {
  const element = byRef.get(ref)?.deref();
  return element?.isConnected ? element : null;
}
