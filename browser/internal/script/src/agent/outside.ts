// Where the page reaches for things that belong to the browser.

import { hook, listen } from "./hook.ts";

export interface Note {
  kind: "print" | "link" | "download";
  detail: string;
}

const MAX_NOTES = 10;
let notes: Note[] = [];

function note(kind: Note["kind"], detail = ""): void {
  if (notes.length < MAX_NOTES) notes.push({ kind, detail });
}

export function takeNotes(): Note[] {
  const taken = notes;
  notes = [];
  return taken;
}

function navigating(event: NavigateEvent): void {
  if (event.downloadRequest !== null) {
    note("download");
  } else if (!/^(https?|about|blob|data|javascript):/.test(event.destination.url)) {
    // Chromium would ask which program to open it with, in a dialog that nobody can see and that blocks all input.
    event.preventDefault();
    note("link", event.destination.url.slice(0, 200));
  }
}

export function hookOutside(): void {
  hook(window, "print", () => {
    note("print");
    for (const type of ["beforeprint", "afterprint"]) dispatchEvent(new Event(type));
  });
  if (window.navigation) listen("navigate", navigating, window.navigation);
  // This picker cannot be answered over the protocol. Without it, apps fall back on a file input.
  for (const name of ["showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"]) {
    Reflect.deleteProperty(window, name);
  }
}

export function cancelChooser(input: Element): void {
  input.dispatchEvent(new Event("cancel", { bubbles: true }));
}

interface Item {
  name: string;
  value: string;
}

export function readStorage(): Item[] {
  return Array.from({ length: localStorage.length }, (_, index) => {
    const name = localStorage.key(index) ?? "";
    return { name, value: localStorage.getItem(name) ?? "" };
  });
}

export function writeStorage(items: Item[] | null): void {
  for (const { name, value } of items ?? []) localStorage.setItem(name, value);
}
