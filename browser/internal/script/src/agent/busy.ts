// Whether the page says that it is at work, with a text such as "Saving…" or a progress bar.

import { currentAction, loading } from "./ledger.ts";

/** A node with more children or characters than this is content, and no message. */
const LARGEST_MESSAGE = { children: 3, characters: 59 };

/** The node that the action last changed to say so. */
let latest: Node | undefined;
/** Those that said so in the page's own markup, once all of that has come. */
let inMarkup: Node[] | undefined;

const positions = new WeakMap<HTMLProgressElement, { action: number; position: number }>();

/** Reports whether a bar keeps filling. One that moves once counts a form's steps, and one that empties is a toast's. */
function advances(bar: HTMLProgressElement): boolean {
  const before = positions.get(bar);
  positions.set(bar, { action: currentAction(), position: bar.position });
  return before?.action === currentAction() && bar.position > before.position;
}

function announces(node: Node): boolean {
  if (node instanceof HTMLProgressElement) return node.position < 1;
  if (node.childNodes.length > LARGEST_MESSAGE.children) return false;
  const text = node.textContent ?? "";
  return (
    text.length <= LARGEST_MESSAGE.characters &&
    /(ing\b.*|wait)(…|\.\.\.)\s*$|^\s*(loading|please wait)\s*$/i.test(text)
  );
}

export function begin(): void {
  latest = undefined;
}

export function noteChange(target: Node, added: NodeList): void {
  if (target instanceof HTMLProgressElement && advances(target)) latest = target;
  for (const node of added.length > 0 ? added : [target]) {
    if (announces(node)) latest = node;
  }
}

/** What the parser adds is not observed, so it is searched when a load has need of it. */
function searchMarkup(): Node[] {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const found: Node[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (announces(node)) found.push(node);
  }
  if (document.readyState !== "loading") inMarkup = found;
  return found;
}

const isShown = (node: Node | null): boolean =>
  (node instanceof Element ? node : node?.parentElement)?.checkVisibility() === true;

export function announced(): boolean {
  const candidates = [latest ?? [], loading() ? (inMarkup ?? searchMarkup()) : []].flat();
  return (
    candidates.some((node) => isShown(node) && announces(node)) ||
    isShown(document.querySelector("[aria-busy=true], progress:not([value])"))
  );
}
