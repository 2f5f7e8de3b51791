// Reads and writes all that an origin has stored, for a saved sign-in.

import { type Database, readDatabases, writeDatabase } from "./storage/databases.ts";

interface Item {
  name: string;
  value: string;
}

interface Entry {
  path: string;
  type: "file" | "directory";
  base64?: string;
}

interface Contents {
  localStorage: Item[] | null;
  sessionStorage?: Item[];
  indexedDB?: Database[];
  opfs?: Entry[];
  /** The databases that could not be read, each with the reason. */
  omitted?: string[];
}

const { getItem, key } = Storage.prototype;

function itemsOf(storage: Storage): Item[] {
  const items: Item[] = [];
  for (let name = key.call(storage, 0); name !== null; name = key.call(storage, items.length)) {
    items.push({ name, value: getItem.call(storage, name) ?? "" });
  }
  return items.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export async function read(): Promise<Contents> {
  const { databases, omitted } = await readDatabases();
  return {
    localStorage: itemsOf(localStorage),
    sessionStorage: itemsOf(sessionStorage),
    indexedDB: databases,
    omitted,
  };
}

async function writeEntry({ path, type, base64 = "" }: Entry): Promise<void> {
  const folders = path.split("/");
  const name = type === "file" ? folders.pop() : undefined;
  let folder = await navigator.storage.getDirectory();
  for (const part of folders) folder = await folder.getDirectoryHandle(part, { create: true });
  if (name === undefined) return;
  const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
  await file.write(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  await file.close();
}

/** Writes all but session storage, which belongs to a tab. */
export async function write(saved: Contents): Promise<void> {
  for (const { name, value } of saved.localStorage ?? []) localStorage.setItem(name, value);
  for (const database of saved.indexedDB ?? []) await writeDatabase(database);
  for (const entry of saved.opfs ?? []) await writeEntry(entry);
}
