// The page as it is drawn: through shadow roots and slots.

import { memo } from "./memo.ts";

export const agent: typeof import("../agent.ts") = Reflect.get(globalThis, Symbol.for("pillion")).agent;

export const styleOf = memo((element: Element) => getComputedStyle(element));
export const rectOf = memo((element: Element) => element.getBoundingClientRect());

export const childrenOf = memo((node: Node): readonly Node[] => {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const children: Node[] = [];
  const parent = (node instanceof Element && agent.shadowRootOf(node)) || node;
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
});

/** The slot of each node in a closed shadow root, which assignedSlot does not tell. */
const slotsOf = memo((root: ShadowRoot) => {
  const slots = [...root.querySelectorAll("slot")];
  return new Map(slots.flatMap((slot) => slot.assignedNodes().map((node) => [node, slot] as const)));
});

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = agent.shadowRootOf(parent);
  return (root && slotsOf(root).get(node)) ?? parent;
}

export const isRoot = (element: Element): boolean => element === document.body || element === document.documentElement;

/** The element and its ancestors, nearest first, up to but without the body. */
export function ancestry(element: Element | null): Element[] {
  const line: Element[] = [];
  for (let at = element; at && !isRoot(at); at = parentOf(at)) line.push(at);
  return line;
}

export function contains(outer: Element, inner: Node): boolean {
  for (let at: Node | null = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

/** Everything that has one of the elements inside it. Asking this set is cheaper than asking each pair. */
export function ancestorsOf(elements: Iterable<Element>): Set<Element> {
  const ancestors = new Set<Element>();
  for (const element of elements) {
    for (let at = parentOf(element); at && !ancestors.has(at); at = parentOf(at)) ancestors.add(at);
  }
  return ancestors;
}

/** Leaves out the elements that merely wrap another of them. */
export function innermost(elements: Element[]): Element[] {
  const wrappers = ancestorsOf(elements);
  return elements.filter((element) => !wrappers.has(element));
}

/** Whether the element, or anything in it, can be drawn. */
export const isRendered = memo(
  (element: Element) => element.checkVisibility() || styleOf(element).display === "contents",
);

function collect(root: Element, admits: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!(node instanceof Element) || !admits(node)) return;
    found.push(node);
    for (const child of childrenOf(node)) visit(child);
  };
  visit(root);
  return found;
}

/** The element and all that are in it, in order. */
export const elementsIn = (root: Element): Element[] => collect(root, () => true);

const renderedIn = memo((root: Element) => collect(root, isRendered));

/** The elements that can be drawn, in order. */
export const renderedElements = (root: Element = document.documentElement): readonly Element[] => renderedIn(root);

/** The elements that a selector fits, in the document and in every shadow root. */
export const selected = memo((css: string): readonly Element[] =>
  agent.allRoots().flatMap((root) => [...root.querySelectorAll(css)]),
);

/** The elements that an attribute such as aria-controls names. */
export function referenced(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}
