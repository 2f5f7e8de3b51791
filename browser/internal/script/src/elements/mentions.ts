// Which elements could answer to some words, going by the markup alone.
// This spares the rest of a large page all questions of style and layout.

import { memo } from "./memo.ts";
import { TOOLTIP } from "./names.ts";
import { agent, childrenOf, innermost, selected } from "./tree.ts";
import { bare, fold } from "./words.ts";

const NAMING = /^(aria-label|alt|value|label)$/;
/** What may be a field, or be named by a label, and so need not hold its own name. */
const LABELLED =
  "input, select, textarea, datalist, iframe, button[id], label button, [role], [contenteditable], [aria-haspopup], [aria-pressed]";
/** Only so many words are looked for, the longest. Each has a bit in a number. */
const MAX_KEYS = 8;

export interface Mentions {
  /** In the page's order: those that hold the words, and those that something else may name. */
  elements: Element[];
  holding: Set<Element>;
}

/** Says which text an element's attribute may add to it. Undefined stands for any. */
type Reading = (element: Element, attribute: string) => string | undefined;

const isNaming = memo((attribute: string) => NAMING.test(attribute) || TOOLTIP.test(attribute));
/** The rows of a large page repeat their words. */
const folded = memo(fold);

const asName: Reading = (element, attribute) => {
  if (attribute === "aria-labelledby") return undefined;
  return isNaming(attribute) ? (element.getAttribute(attribute) ?? "") : "";
};

const asDrawn: Reading = (element, attribute) =>
  attribute === "value" || attribute === "label" ? (element.getAttribute(attribute) ?? "") : "";

/** Returns all elements in the page's order, and those whose text and attributes have every one of the words. */
function scan(roots: readonly Element[], words: string, read: Reading): Mentions {
  const keys = [...new Set(bare(words).match(/[\p{L}\p{N}]+/gu))]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_KEYS);
  const [all, overlap] = [2 ** keys.length - 1, (keys[0]?.length ?? 1) - 1];
  const keysIn = memo((text: string) =>
    keys.reduce((bits, key, i) => (text.includes(key) ? bits | (1 << i) : bits), 0),
  );
  const [elements, holding] = [[] as Element[], new Set<Element>()];
  /** The end of the text so far, since a word may go on in the next node. */
  let tail = "";

  function keysInAttributes(element: Element): number {
    let bits = 0;
    for (const attribute of element.getAttributeNames()) {
      const text = read(element, attribute);
      if (text === undefined) return all;
      if (text) bits |= keysIn(folded(text));
    }
    return bits;
  }

  function keysInText(data: string): number {
    const text = tail + folded(data);
    tail = text.slice(Math.max(0, text.length - overlap));
    return keysIn(text);
  }

  function visit(node: Node): number {
    if (node instanceof Text) return keysInText(node.data);
    if (!(node instanceof Element)) return 0;
    elements.push(node);
    let bits = node.hasAttributes() ? keysInAttributes(node) : 0;
    const tag = node.localName;
    if (tag === "slot" || agent.shadowRootOf(node)) {
      for (const child of childrenOf(node)) bits |= visit(child);
    } else if (tag !== "script" && tag !== "style") {
      // A text node costs more to reach than to read.
      if (!node.firstElementChild) bits |= keysInText(node.textContent);
      else for (let child = node.firstChild; child; child = child.nextSibling) bits |= visit(child);
    }
    if (bits === all) holding.add(node);
    return bits;
  }

  for (const root of roots) visit(root);
  return { elements, holding };
}

export function mentionsIn(roots: readonly Element[], words: string): Mentions {
  const { elements, holding } = scan(roots, words, asName);
  const labelled = new Set(selected(LABELLED));
  const mayAnswer = (element: Element): boolean =>
    holding.has(element) || labelled.has(element) || element === document.body;
  return { elements: elements.filter(mayAnswer), holding };
}

/** The smallest elements that could draw all of the words. */
export function couldDraw(words: string): Element[] {
  return innermost([...scan([document.documentElement], words, asDrawn).holding]);
}
