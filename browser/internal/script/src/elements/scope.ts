// The row, card or dialog that some words name. It is decided by the page alone, never by where a target happens
// to be, so a search cannot stray into a neighbour.

import { HEADINGS } from "../markup.ts";
import { matches, propertyOf } from "../native.ts";
import { memo } from "./memo.ts";
import { borderedSides, hasBackground, hasShadow } from "./paint.ts";
import { isControl, roleOf } from "./roles.ts";
import { isCell } from "./table.ts";
import { visibleText } from "./text.ts";
import { ancestry, childrenOf, contains, isRoot, parentOf, rectOf, renderedElements, styleOf } from "./tree.ts";

/** One element, or a heading and the siblings that follow it. */
export type Scope = Element[];

/** These end the search for a scope even if they hold nothing but the name. */
const ITEMS = /^(row|listitem|article|dialog|alertdialog|treeitem)$/;
const GROUPS =
  /^(group|radiogroup|region|form|search|navigation|complementary|table|grid|treegrid|list|listbox|menu|tabpanel|alert|status|figure|toolbar)$/;
/** Rows of two kinds may alternate, and lines may part them. */
const NEAR_SIBLINGS = 2;
/** In pixels: a header that is this close to both sides of a card is part of it. */
const FLUSH = 3;

const isItem = (at: Element): boolean => matches(at, "tr, li, article, dialog") || ITEMS.test(roleOf(at));
const isGroup = (at: Element): boolean => matches(at, "section, fieldset, details") || GROUPS.test(roleOf(at));

const isOutlined = (at: Element): boolean => borderedSides(at) === 4 || hasShadow(at);

/** Whether an element is drawn as a box of its own, and is not the header or the body of one. */
function isCard(at: Element): boolean {
  if (isCell(at) || styleOf(at).display === "inline") return false;
  if (isOutlined(at)) return true;
  if (!hasBackground(at) || at.localName === "header") return false;
  const outer = ancestry(parentOf(at)).find((other) => isOutlined(other) || hasBackground(other) || isItem(other));
  if (!outer) return true;
  const isHeader = parentOf(at) === outer && !at.previousElementSibling;
  const [own, around] = [rectOf(at), rectOf(outer)];
  const isFlush = own.width >= around.width - 2 * FLUSH && own.top <= around.top + FLUSH;
  return !isHeader && !isFlush && !isItem(outer) && styleOf(outer).backgroundColor !== styleOf(at).backgroundColor;
}

/** Whether two elements have mostly the same classes. A row's state adds or changes one. */
function isStyledAlike(a: Element, b: Element): boolean {
  const shared = [...a.classList].filter((name) => b.classList.contains(name)).length;
  const most = Math.max(a.classList.length, b.classList.length);
  return a.localName === b.localName && shared * 2 >= most;
}

function siblingsOf(at: Element): Element[] {
  const siblings: Element[] = [];
  for (const way of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let near = at[way], count = 0; near && count < NEAR_SIBLINGS; near = near[way], count++) siblings.push(near);
  }
  return siblings.filter((near) => near.localName === at.localName);
}

/** Whether an element has a name in the place where a row has its own. path leads down to that place. */
function hasNameAt(other: Element, [next, ...rest]: Element[]): boolean {
  if (!next) return visibleText(other) !== "";
  const fits = (child: Node): child is Element =>
    child instanceof Element && (rest.length > 0 ? child.localName === next.localName : isStyledAlike(child, next));
  return childrenOf(other).some((child) => fits(child) && hasNameAt(child, rest));
}

const isStacked = (a: Element, b: Element): boolean =>
  rectOf(a).bottom <= rectOf(b).top + 1 || rectOf(b).bottom <= rectOf(a).top + 1;

/** Whether an element is one of several rows or cards, by having a sibling of its kind with a name of its own. */
function isRepeated(at: Element, anchor: Element, holdsMore: boolean): boolean {
  if (isCell(at) || styleOf(at).display === "inline") return false;
  const path = ancestry(anchor).slice(0, ancestry(anchor).indexOf(at)).reverse();
  const tags = (row: Element): string => [...propertyOf(row, "children")].map(({ localName }) => localName).join();
  return siblingsOf(at).some((other) => {
    if (!hasNameAt(other, path)) return false;
    const classed = at.classList.length > 0 && isStyledAlike(at, other);
    // A name alone is a row only among rows like it, one of which has a control. Otherwise it is a cell or a line.
    if (!holdsMore) return classed && isStacked(at, other) && renderedElements(other).slice(1).some(isControl);
    const shaped = propertyOf(at, "children").length > 1 && tags(at) === tags(other);
    const plain = at.classList.length + other.classList.length === 0 && at.localName !== "p";
    return classed || (isStacked(at, other) && (shaped || (plain && path.length > 0))) || (plain && shaped);
  });
}

/** Whether an element holds anything besides the name: other words, or a control. */
function holdsMoreThan(at: Element, anchor: Element): boolean {
  if (at === anchor) return renderedElements(at).slice(1).some(isControl);
  const isOther = (inner: Element): boolean =>
    (isControl(inner) || inner.localName === "iframe") && !contains(inner, anchor) && !contains(anchor, inner);
  return visibleText(at).length > visibleText(anchor).length || renderedElements(at).some(isOther);
}

const levelOf = (heading: Element): number => Number(heading.ariaLevel ?? heading.localName.slice(1)) || 2;

/** A heading with the siblings that follow it, if the next heading of its rank is one of them or came before it. */
function sectionUnder(part: Element, heading: Element): Scope | undefined {
  const parent = parentOf(part);
  const siblings = parent ? childrenOf(parent).filter((child) => child instanceof Element) : [];
  const isPeer = (other: Element): boolean =>
    other !== part && matches(other, HEADINGS) && levelOf(other) <= levelOf(heading);
  const rest = siblings.slice(siblings.indexOf(part));
  const end = rest.findIndex(isPeer);
  if (end < 0 && !siblings.some(isPeer) && parent && !isRoot(parent)) return undefined;
  return end < 0 ? rest : rest.slice(0, end);
}

/** Whether an element is or holds a part of the page that stands on its own. */
const hasOwnParts = memo((element: Element): boolean =>
  renderedElements(element).some(
    (inner) => matches(inner, HEADINGS) || isItem(inner) || isGroup(inner) || (!isControl(inner) && isCard(inner)),
  ),
);

/** Where nothing marks an edge, a scope grows for as long as it takes in nothing that stands on its own. */
function unmarkedScope(line: Element[], anchor: Element): Element {
  const first = line.findIndex((at) => holdsMoreThan(at, anchor));
  let scope = line[first] ?? anchor;
  for (const at of first < 0 ? [] : line.slice(first + 1)) {
    const others = childrenOf(at).filter((child): child is Element => child instanceof Element && child !== scope);
    if (roleOf(at) === "main" || others.some(hasOwnParts)) break;
    scope = at;
  }
  return scope;
}

/** The row, card, section or dialog that an element names. */
export function scopeOf(anchor: Element): Scope {
  if (anchor instanceof HTMLIFrameElement) return [anchor];
  const line = ancestry(anchor);
  const heading = line.find((at) => matches(at, HEADINGS));
  let holdsMore = false;
  for (const at of line) {
    holdsMore ||= holdsMoreThan(at, anchor);
    if (isItem(at) || isRepeated(at, anchor, holdsMore)) return [at];
    if (holdsMore && (isGroup(at) || isCard(at)) && !matches(at, HEADINGS)) return [at];
    const section = heading && (!holdsMore || at === heading) && contains(at, heading) && sectionUnder(at, heading);
    if (section) return section;
  }
  return [unmarkedScope(line, anchor)];
}
