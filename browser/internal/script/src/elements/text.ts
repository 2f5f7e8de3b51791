// The text that is drawn.

import { hasLetter } from "../letters.ts";
import { matches, propertyOf } from "../native.ts";
import { memo } from "./memo.ts";
import { ancestry, childrenOf, isRendered, parentOf, styleOf } from "./tree.ts";
import { hidesOwnContent, isCutAway, isOutOfReach, isTransparent } from "./visibility.ts";
import { collapse, hasPhrase, tidy } from "./words.ts";

/** The text of an element that does not draw its children. */
function replacedText(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement && !element.multiple && element.size <= 1) {
    return element.selectedOptions[0]?.label ?? "";
  }
  if (element instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(element.type) ? element.value : "";
  return /^(textarea|iframe|canvas|video|audio|object|noscript)$/.test(element.localName) ? "" : undefined;
}

/** Whether an element only stresses some words of the text around it, as in "Blue mug <b>XL</b>". */
export const isEmphasis = (element: Element): boolean =>
  matches(element, "b, strong, em, i, small, sup, sub, mark") &&
  hasLetter(element.textContent ?? "") &&
  [element.previousSibling, element.nextSibling].some((near) => near instanceof Text && hasLetter(near.data));

export const isInline = (element: Element): boolean =>
  /^(inline|contents)$/.test(styleOf(element).display) && element.localName !== "br";

/** The bare text on either side of an inline element. */
function textAround(element: Element): [before: string, after: string] {
  // What is put in a slot is drawn apart from its siblings.
  if (!isInline(element) || propertyOf(element, "slot")) return ["", ""];
  const textOf = (near: Node | null): string => (near instanceof Text ? near.data : "");
  return [textOf(element.previousSibling), textOf(element.nextSibling)];
}

/** Whether an element is only some words of a line, as what a search has highlighted is. */
export const isFragment = (element: Element): boolean => hasLetter(textAround(element).join(""));

/** Whether an element's text is only a part of a word or a number: "<b>Grape</b>fruit". */
export function splitsWord(element: Element): boolean {
  const [before, after] = textAround(element);
  const own = element.textContent ?? "";
  if (!(before + after).trim() || !own.trim()) return false;
  const { marginInline, paddingInline } = styleOf(element);
  const touches = marginInline === "0px" && paddingInline === "0px";
  return touches && !hasPhrase(before.slice(-1) + own + after.slice(0, 1), own);
}

/** What parts an element's text from its neighbours'. */
function gapAround(element: Element, apart: boolean): string {
  if (apart) return isInline(element) && isEmphasis(element) ? "" : "\n";
  if (isInline(element)) return "";
  return element.localName !== "br" && /^(inline|table-cell)/.test(styleOf(element).display) ? " " : "\n";
}

/** Whether the text directly in an element is drawn. */
const showsOwnText = memo(
  (element: Element): boolean =>
    styleOf(element).visibility === "visible" &&
    !(element instanceof HTMLDetailsElement && !element.open) &&
    !hidesOwnContent(element) &&
    !isCutAway(element) &&
    !isOutOfReach(element),
);

/** The text of an element, not yet tidied. inner gives that of each child. */
function rawText(element: Element, inner: (child: Element) => string): string {
  const own = (text: string): string => (!text.trim() || showsOwnText(element) ? collapse(text) : "");
  const replaced = replacedText(element);
  if (replaced !== undefined) return own(replaced);
  let text = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += own(child.data);
    else if (child instanceof Element) text += inner(child);
  }
  return text;
}

function childText(child: Element, apart: boolean, inner: (child: Element) => string): string {
  if (!isRendered(child) || styleOf(child).opacity === "0") return "";
  const gap = gapAround(child, apart);
  return gap + rawText(child, inner) + gap;
}

const inBlocks: (child: Element) => string = memo((child: Element) => childText(child, false, inBlocks));
const inElements: (child: Element) => string = memo((child: Element) => childText(child, true, inElements));

const tidyLines = (text: string): string => text.split("\n").map(tidy).filter(Boolean).join("\n");

const wholeText = memo((root: Element) => tidyLines(rawText(root, inBlocks)));

/**
 * The text that is drawn inside an element, a line for each block. Where apart is true, a line for each element.
 * skip is an element to leave out, or says which to.
 */
export function visibleText(root: Element, skip?: Element | ((element: Element) => boolean), apart = false): string {
  if (root === skip || !isRendered(root)) return "";
  if (!skip) return apart ? tidyLines(rawText(root, inElements)) : wholeText(root);
  const skips = typeof skip === "function" ? skip : (element: Element) => element === skip;
  const inner = (child: Element): string => (skips(child) ? "" : childText(child, apart, inner));
  return tidyLines(rawText(root, inner));
}

/** Stands for the room that a style leaves beside an inline element. It is a noncharacter, so no page has it. */
const ROOM = "\ufdd1";
const ROOM_BETWEEN_WORDS = new RegExp(`(?<=[\\p{L}\\p{N}])${ROOM}+(?=[\\p{L}\\p{N}])`, "gu");
/** In pixels. Padding counts half, since a highlight within a word has some too. */
const LEAST_ROOM = 3;

const inWords: (child: Element) => string = memo((child: Element) => {
  const text = childText(child, false, inWords);
  if (!text || !isInline(child)) return text;
  const room = (side: "start" | "end"): string => {
    const pixels = (box: string): number => Number.parseFloat(styleOf(child).getPropertyValue(`${box}-inline-${side}`));
    return pixels("margin") + pixels("padding") / 2 >= LEAST_ROOM ? ROOM : "";
  };
  return room("start") + text + room("end");
});

/** The visible text as a person reads it: words that only a margin parts, as is usual in JSX, are two words. */
export function readableText(root: Element): string {
  if (!isRendered(root)) return "";
  return tidyLines(rawText(root, inWords).replace(ROOM_BETWEEN_WORDS, " ").replaceAll(ROOM, ""));
}

/** The lines of the page's text that the block around an element draws. */
export function blockTextAround(element: Element): string {
  const block = ancestry(element).find((at) => gapAround(at, false) === "\n") ?? document.documentElement;
  const showsChildren = (at: Element): boolean => isRendered(at) && replacedText(at) === undefined;
  return !isTransparent(block) && ancestry(parentOf(block)).every(showsChildren) ? readableText(block) : "";
}
