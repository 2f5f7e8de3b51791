// Where the page reaches for things that belong to the browser.

import { hook, listen } from "./hook.ts";

export interface Note {
  kind: "print" | "link" | "download" | "named";
  detail: string;
}

const MAX_NOTES = 10;
/** Taken early, since a page may have a variable of that name. */
const display = screen;
let notes: Note[] = [];

function note(kind: Note["kind"], detail = ""): void {
  if (notes.length < MAX_NOTES) notes.push({ kind, detail });
}

export function takeNotes(): Note[] {
  const taken = notes;
  notes = [];
  return taken;
}

/**
 * Reports, and notes, a URL that is for another program. Chromium would ask which one, in a dialog that nobody
 * can see and that blocks all input.
 */
function leavesBrowser(address: string): boolean {
  const url = URL.parse(address, document.baseURI);
  const leaves = url !== null && !/^(https?|about|blob|data|javascript|file):$/.test(url.protocol);
  if (leaves) note("link", url.href.slice(0, 200));
  return leaves;
}

function navigating(event: NavigateEvent): void {
  if (event.downloadRequest !== null) note("download");
  else if (leavesBrowser(event.destination.url)) event.preventDefault();
}

/** A link into another tab brings no navigate event. */
function clicked(event: Event): void {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link?.target && link.target !== "_self" && !opens(link.href, link.target)) event.preventDefault();
}

/** Reports whether a URL may open in another tab, and notes one with a name, which may be open already. */
function opens(address: string, name: string): boolean {
  if (/^[^_]/.test(name)) note("named");
  return !leavesBrowser(address);
}

export function watchLinks(): void {
  listen("click", clicked);
  if (navigation) listen("navigate", navigating, navigation);
}

export function hookOutside(): void {
  hook(window, "print", () => {
    note("print");
    for (const type of ["beforeprint", "afterprint"]) dispatchEvent(new Event(type));
  });
  hook(window, "open", (call, [url, name]) => (opens(String(url ?? ""), String(name ?? "")) ? call() : null));
  // Scripts save a file by clicking a link that is not on the page, which brings no event.
  const saving = (call: () => unknown, _: unknown[], target: object): unknown => {
    if (target instanceof HTMLAnchorElement && !target.isConnected && target.hasAttribute("download")) note("download");
    return call();
  };
  hook(HTMLElement.prototype, "click", saving);
  hook(EventTarget.prototype, "dispatchEvent", saving);
  // This picker cannot be answered over the protocol. Without it, apps fall back on a file input.
  for (const name of ["showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"]) {
    Reflect.deleteProperty(window, name);
  }
  // Chrome's own window keeps its size, whatever display it emulates.
  Object.defineProperties(window, {
    outerWidth: { get: () => display.width },
    outerHeight: { get: () => display.height },
  });
}

export function cancelChooser(input: Element): void {
  input.dispatchEvent(new Event("cancel", { bubbles: true }));
}

/** Gives a tab its saved session storage, if this is the first page of that origin that it shows. */
export function seedSession(origin: string, items: { name: string; value: string }[]): void {
  if (window !== top || window.origin !== origin || sessionStorage.length > 0) return;
  for (const { name, value } of items) sessionStorage.setItem(name, value);
}
