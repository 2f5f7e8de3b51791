// Chrome has one clipboard for all sessions. Pillion keeps one for each, so it is told what a page copies, answers
// the scripts that read, and announces each paste.

import { hook, listen, NativePromise, postTask } from "./hook.ts";
import { report } from "./report.ts";

/** What was copied, by media type. A picture is in base64. */
type Content = Record<string, string>;

const PICTURE = "image/png";
const { execCommand } = Document.prototype;
const { getData, setData } = DataTransfer.prototype;

/** The copy event that is being handled, what its handlers have set, and what was selected when it began. */
let copying: { event: ClipboardEvent; set: Content; selected: Content } | undefined;
/** What Pillion is putting on Chrome's clipboard through this page. */
let filling: Content | undefined;
/** The text of the paste that has been announced. */
let expected: string | undefined;
let stopped = false;
let readers: ((content: Content) => void)[] = [];

function selected(): Content {
  const selection = getSelection();
  const text = selection?.toString() ?? "";
  const holder = document.implementation.createHTMLDocument().body;
  if (selection?.rangeCount) holder.append(selection.getRangeAt(0).cloneContents());
  if (holder.childElementCount > 0) return { "text/plain": text, "text/html": holder.innerHTML };
  return text ? { "text/plain": text } : {};
}

function copyBegins(event: ClipboardEvent): void {
  if (!event.isTrusted) return;
  if (filling) {
    for (const [type, data] of Object.entries(filling)) setData.call(event.clipboardData, type, data);
    event.preventDefault();
    return;
  }
  copying = { event, set: {}, selected: selected() };
  // Added now, it comes after all of the page's handlers, which may select something else. One of them may stop the event.
  window.addEventListener(event.type, copyHandled, { once: true });
  postTask(copyEnds, { priority: "user-blocking" });
}

function copyHandled(event: Event): void {
  if (copying?.event !== event) return;
  copying.selected = selected();
  copyEnds();
}

function copyEnds(): void {
  const content = copying?.event.defaultPrevented ? copying.set : copying?.selected;
  copying = undefined;
  if (content && Object.keys(content).length > 0) report("copy", content);
}

function pasteBegins(event: ClipboardEvent): void {
  if (!event.isTrusted) return;
  const letters = (text: string): string => text.replace(/\s/g, "");
  const found = getData.call(event.clipboardData, "text/plain");
  if (expected !== undefined && letters(found) === letters(expected)) return;
  stopped = true;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function watchClipboard(): void {
  for (const type of ["copy", "cut"]) listen(type, copyBegins);
  listen("paste", pasteBegins);
}

export function expectPaste(text: string): void {
  expected = text;
  stopped = false;
}

/** Ends the announced paste, and reports whether it found another session's content. */
export function pasteStopped(): boolean {
  expected = undefined;
  return stopped;
}

export function fillClipboard(content: Content | null): void {
  // With nothing set, Chrome would keep what it has.
  filling = { "application/x-nothing": " ", ...content };
  delete filling[PICTURE];
  execCommand.call(document, "copy");
  filling = undefined;
}

/** Takes Pillion's answer to the scripts that are reading. */
export function clipboardRead(content: Content | null): void {
  const waiting = readers;
  readers = [];
  for (const resolve of waiting) resolve(content ?? {});
}

function read(): Promise<Content> {
  const { featurePolicy } = document as { featurePolicy?: { allowsFeature(name: string): boolean } };
  if (featurePolicy?.allowsFeature("clipboard-read") === false) {
    return NativePromise.reject(new DOMException("The frame may not read the clipboard.", "NotAllowedError"));
  }
  copyEnds();
  report("readClipboard", {});
  return new NativePromise((resolve) => readers.push(resolve));
}

function toItems(content: Content): ClipboardItem[] {
  const blobs = Object.entries(content)
    .filter(([type]) => ClipboardItem.supports(type))
    .map(([type, data]) => {
      const bytes = type === PICTURE ? Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)) : data;
      return [type, new Blob([bytes], { type })];
    });
  return blobs.length > 0 ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
}

async function toContent(item: ClipboardItem | undefined): Promise<Content> {
  const content: Content = {};
  for (const type of item?.types ?? []) {
    const bytes = new Uint8Array(await new Response(await item?.getType(type)).arrayBuffer());
    const binary = (): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    content[type] = type === PICTURE ? btoa(binary()) : new TextDecoder().decode(bytes);
  }
  return content;
}

export function hookClipboard(): void {
  hook(DataTransfer.prototype, "setData", (call, [type, data], transfer) => {
    const name = String(type).toLowerCase();
    if (transfer === copying?.event.clipboardData) copying.set[name === "text" ? "text/plain" : name] = String(data);
    return call();
  });
  const clipboard = window.Clipboard?.prototype;
  hook(clipboard, "readText", async () => (await read())["text/plain"] ?? "");
  hook(clipboard, "read", async () => toItems(await read()));
  hook(clipboard, "writeText", async (call, [text]) => {
    await call();
    report("copy", { "text/plain": String(text) });
  });
  hook(clipboard, "write", async (call, [items]) => {
    await call();
    report("copy", await toContent([...(items as Iterable<ClipboardItem>)][0]));
  });
}
