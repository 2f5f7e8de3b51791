// The values that IndexedDB can hold and JSON cannot, in the tagged form of Playwright's storage state.

/** Its message says what a database holds that no file can. */
export class Unsavable extends Error {}

const ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const CONSTANTS: Record<string, unknown> = {
  undefined,
  null: null,
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  "-Infinity": Number.NEGATIVE_INFINITY,
  "-0": -0,
};

interface Pair {
  k: unknown;
  v: unknown;
}

/** One of the tags is set. A container has an id, to which a later ref can point. */
interface Tagged {
  v?: string;
  d?: string;
  u?: string;
  bi?: string;
  r?: { p: string; f: string };
  e?: { n: string; m: string; s: string };
  ta?: { b: string; k: keyof typeof ARRAYS };
  ab?: { b: string };
  a?: unknown[];
  s?: unknown[];
  o?: Pair[];
  m?: Pair[];
  id?: number;
  ref?: number;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Whether JSON holds the value as it is. */
export function isPlain(value: unknown, seen = new Set<unknown>()): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  if (seen.has(value) || !(Array.isArray(value) || isRecord(value))) return false;
  seen.add(value);
  return Object.values(value).every((item) => isPlain(item, seen));
}

function toBase64(buffer: ArrayBufferLike, start = 0, length = buffer.byteLength): string {
  return btoa(Array.from(new Uint8Array(buffer, start, length), (byte) => String.fromCharCode(byte)).join(""));
}

function fromBase64(text: string): ArrayBuffer {
  return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer;
}

function encodeLeaf(value: unknown): Tagged | undefined {
  const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
  if (constant) return { v: constant };
  if (typeof value === "bigint") return { bi: String(value) };
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? "" } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(value) } };
  if (!ArrayBuffer.isView(value)) return undefined;
  const k = (Object.keys(ARRAYS) as (keyof typeof ARRAYS)[]).find((name) => value instanceof ARRAYS[name]);
  return k && { ta: { b: toBase64(value.buffer, value.byteOffset, value.byteLength), k } };
}

export function encode(value: unknown, ids = new Map<unknown, number>()): unknown {
  const leaf = encodeLeaf(value);
  if (leaf || typeof value !== "object") return leaf ?? value;
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.size + 1;
  ids.set(value, id);
  const inner = (item: unknown): unknown => encode(item, ids);
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  if (value instanceof Map) return { m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })), id };
  if (isRecord(value)) return { o: Object.entries(value).map(([k, v]) => ({ k, v: inner(v) })), id };
  throw new Unsavable(`a ${value?.constructor.name}, which cannot be saved`);
}

function decodeLeaf({ v = "undefined", d, u, bi, r, e, ta, ab }: Tagged): unknown {
  if (d !== undefined) return new Date(d);
  if (u !== undefined) return u;
  if (bi !== undefined) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
  if (ta) return new ARRAYS[ta.k](fromBase64(ta.b));
  return ab ? fromBase64(ab.b) : CONSTANTS[v];
}

export function decode(encoded: unknown, byId = new Map<unknown, unknown>()): unknown {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  const { a, s, m, o, id, ref } = encoded as Tagged;
  const inner = (item: unknown): unknown => decode(item, byId);
  /** A container is known by its id before it is filled, since it may hold itself. */
  const filled = <Container, Item>(made: Container, items: Item[], add: (to: Container, item: Item) => void) => {
    byId.set(id, made);
    for (const item of items) add(made, item);
    return made;
  };
  if (a) return filled([] as unknown[], a, (list, item) => list.push(inner(item)));
  if (s) return filled(new Set(), s, (set, item) => set.add(inner(item)));
  if (m) return filled(new Map(), m, (map, { k, v }) => map.set(inner(k), inner(v)));
  if (o) return filled({}, o, (record, { k, v }) => Reflect.set(record, String(k), inner(v)));
  return ref === undefined ? decodeLeaf(encoded) : byId.get(ref);
}
