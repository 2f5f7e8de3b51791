// Reports what the page writes to local storage, session storage and IndexedDB.

import { hook, listen } from "./hook.ts";
import { type Descent, descent, report } from "./report.ts";

/** The characters of one write's values that fit in an event, even when each has to be escaped twice. */
const MAX_TEXT = 3 << 20;
const { getItem, key: keyAt } = Storage.prototype;
const { stringify } = JSON;
const defer = queueMicrotask.bind(window);

type Area = "localStorage" | "sessionStorage";

interface Write extends Descent {
  area: Area | "IndexedDB";
  database?: string;
  store?: string;
  key: string;
  value?: string;
  old?: string;
  removed?: boolean;
  unreadable?: boolean;
}

function reportWrite(write: Write): void {
  const tooLong = (write.value?.length ?? 0) + (write.old?.length ?? 0) > MAX_TEXT;
  report("store", tooLong ? { ...write, value: "", old: "", tooLong } : write);
}

function contents(storage: Storage): Map<string, string> {
  const found = new Map<string, string>();
  for (let index = 0; ; index++) {
    const key = keyAt.call(storage, index);
    if (key === null) return found;
    found.set(key, getItem.call(storage, key) ?? "");
  }
}

const areas = new Map<Storage, Area>();
const comparing = new Set<Storage>();

/** No hook sees `localStorage.key = value`, so the storage is compared before and after each callback that touches it. */
function compareSoon(storage: Storage): void {
  const area = areas.get(storage);
  if (!area || comparing.has(storage)) return;
  comparing.add(storage);
  const [before, by] = [contents(storage), descent()];
  defer(() => {
    comparing.delete(storage);
    for (const [key, value] of contents(storage)) {
      const old = before.get(key);
      if (value !== old) reportWrite({ area, key, value, old: old ?? "", ...by });
      before.delete(key);
    }
    for (const [key, old] of before) reportWrite({ area, key, old, removed: true, ...by });
  });
}

function hookArea(area: Area): void {
  const descriptor = Object.getOwnPropertyDescriptor(window, area);
  if (!descriptor) return;
  hook<object>(descriptor, "get", (call, _, owner) => {
    const storage = call();
    if (storage instanceof Storage && (owner ?? window) === window) {
      areas.set(storage, area);
      compareSoon(storage);
    }
    return storage;
  });
  Object.defineProperty(window, area, descriptor);
}

function hookStorage(): void {
  hookArea("localStorage");
  hookArea("sessionStorage");
  for (const name of ["setItem", "removeItem", "clear"]) {
    hook(Storage.prototype, name, (call, _, storage) => {
      compareSoon(storage);
      return call();
    });
  }
}

/** Gives the kinds of value that JSON lacks a form in which their text can still be found. */
function asData(_: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof Blob) return { name: value instanceof File ? value.name : "", size: value.size };
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) {
    return new TextDecoder().decode(value as ArrayBuffer).slice(0, MAX_TEXT + 1);
  }
  return value;
}

function keyText(key: unknown): string {
  if (key instanceof IDBKeyRange) return key.lower === key.upper ? keyText(key.lower) : keyText([key.lower, key.upper]);
  return typeof key === "string" ? key : (stringify(key, asData) ?? "");
}

/** The writes of each transaction, which count once it completes. */
const uncommitted = new WeakMap<IDBTransaction, (() => void)[]>();

function committed({ target }: Event): void {
  for (const send of uncommitted.get(target as IDBTransaction) ?? []) send();
}

function noteRecord(store: IDBObjectStore, key: () => unknown, record?: { value: unknown }): void {
  const { transaction } = store;
  const write: Write = { area: "IndexedDB", database: transaction.db.name, store: store.name, key: "", ...descent() };
  try {
    if (record) write.value = stringify(record.value, asData) ?? "";
    else write.removed = true;
  } catch {
    write.unreadable = true; // it refers to itself
  }
  const writes = uncommitted.get(transaction) ?? [];
  writes.push(() => reportWrite({ ...write, key: keyText(key()) }));
  uncommitted.set(transaction, writes);
  listen("complete", committed, transaction);
}

function hookIndexedDB(): void {
  for (const name of ["put", "add"]) {
    hook(IDBObjectStore.prototype, name, (call, [value], store) => {
      const request = call() as IDBRequest;
      noteRecord(store, () => request.result, { value });
      return request;
    });
  }
  for (const name of ["delete", "clear"]) {
    hook(IDBObjectStore.prototype, name, (call, [key], store) => {
      const request = call();
      noteRecord(store, () => key);
      return request;
    });
  }
  for (const name of ["update", "delete"]) {
    hook(IDBCursor.prototype, name, (call, [value], cursor) => {
      const request = call();
      const { source, primaryKey } = cursor;
      const store = source instanceof IDBIndex ? source.objectStore : source;
      noteRecord(store, () => primaryKey, name === "update" ? { value } : undefined);
      return request;
    });
  }
}

export function hookWrites(): void {
  hookStorage();
  hookIndexedDB();
}
