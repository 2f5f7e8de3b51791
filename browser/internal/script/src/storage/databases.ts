// IndexedDB databases, as Playwright's storage state holds them.

import { decode, encode, isPlain, Unsavable } from "./values.ts";

/** A sign-in takes a few records. A database past these limits is a cache, and saving it would hold up every action. */
const MAX_RECORDS = 5000;
const MAX_CHARACTERS = 8 << 20;
/** How long a database may be kept from opening or being read, as by an upgrade that waits for another tab. */
const TIMEOUT = 3000;

interface Keyed {
  keyPath?: string;
  keyPathArray?: string[];
}

interface Index extends Keyed {
  name: string;
  multiEntry: boolean;
  unique: boolean;
}

type Row = Partial<Record<"key" | "keyEncoded" | "value" | "valueEncoded", unknown>>;

interface Store extends Keyed {
  name: string;
  autoIncrement: boolean;
  records: Row[] | null;
  indexes: Index[] | null;
}

export interface Database {
  name: string;
  version: number;
  stores: Store[] | null;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

function keyPathOf({ keyPath }: IDBObjectStore | IDBIndex): Keyed {
  if (keyPath === null) return {};
  return typeof keyPath === "string" ? { keyPath } : { keyPathArray: keyPath };
}

function field(name: "key" | "value", value: unknown): Row {
  return isPlain(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value) };
}

async function readStore(store: IDBObjectStore): Promise<Store> {
  const indexes = [...store.indexNames].map((name) => {
    const index = store.index(name);
    return { name, multiEntry: index.multiEntry, unique: index.unique, ...keyPathOf(index) };
  });
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = values.map((value, i) => ({
    ...(store.keyPath === null ? field("key", keys[i]) : {}),
    ...field("value", value),
  }));
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathOf(store), records, indexes };
}

async function readStores(database: IDBDatabase): Promise<Store[]> {
  const names = [...database.objectStoreNames];
  if (names.length === 0) return [];
  const transaction = database.transaction(names);
  const stores = names.map((name) => transaction.objectStore(name));
  const counts = await Promise.all(stores.map((store) => resultOf(store.count())));
  if (counts.reduce((sum, count) => sum + count) > MAX_RECORDS) throw new Unsavable(`more than ${MAX_RECORDS} records`);
  const read = await Promise.all(stores.map(readStore));
  if (JSON.stringify(read).length > MAX_CHARACTERS) throw new Unsavable(`more than ${MAX_CHARACTERS >> 20} MB`);
  return read;
}

async function readDatabase(name: string): Promise<Database> {
  const opening = indexedDB.open(name);
  // It has been deleted meanwhile, and must not be made again.
  opening.addEventListener("upgradeneeded", () => opening.transaction?.abort());
  const database = await resultOf(opening);
  try {
    return { name, version: database.version, stores: await readStores(database) };
  } finally {
    database.close();
  }
}

/** Reads each database whole or not at all, since an app could not make sense of a part. */
export async function readDatabases(): Promise<{ databases: Database[]; omitted: string[] }> {
  const late = new Promise<never>((_, reject) => AbortSignal.timeout(TIMEOUT).addEventListener("abort", reject));
  late.catch(() => undefined); // nothing may be waiting for it
  const names = (await indexedDB.databases()).flatMap(({ name }) => name ?? []).sort();
  const databases: Database[] = [];
  const omitted: string[] = [];
  for (const name of names) {
    try {
      databases.push(await Promise.race([readDatabase(name), late]));
    } catch (error) {
      const reason = error instanceof Unsavable ? `holds ${error.message}` : "could not be read";
      omitted.push(`the IndexedDB database ${JSON.stringify(name)} ${reason}`);
    }
  }
  return { databases, omitted };
}

function createStore(database: IDBDatabase, saved: Store): void {
  const keyPath = saved.keyPathArray ?? saved.keyPath ?? null;
  const store = database.createObjectStore(saved.name, { keyPath, autoIncrement: saved.autoIncrement });
  for (const { name, keyPath = "", keyPathArray, multiEntry, unique } of saved.indexes ?? []) {
    store.createIndex(name, keyPathArray ?? keyPath, { multiEntry, unique });
  }
  for (const row of saved.records ?? []) {
    const key = "key" in row ? row.key : decode(row.keyEncoded);
    store.put("value" in row ? row.value : decode(row.valueEncoded), key as IDBValidKey | undefined);
  }
}

export async function writeDatabase(saved: Database): Promise<void> {
  const opening = indexedDB.open(saved.name, saved.version);
  opening.addEventListener("upgradeneeded", () => {
    for (const store of saved.stores ?? []) createStore(opening.result, store);
  });
  try {
    (await resultOf(opening)).close();
  } catch {
    throw new Error(`the records of the IndexedDB database ${JSON.stringify(saved.name)} do not fit its stores`);
  }
}
