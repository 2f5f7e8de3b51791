// The page as it is drawn: through shadow roots and slots.

export const agent: typeof import("../agent.ts") = Reflect.get(globalThis, Symbol.for("pillion")).agent;

export function childrenOf(node: Node): Node[] {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes();
  return [...((node instanceof Element && agent.shadowRootOf(node)) || node).childNodes];
}

export function parentOf(node: Node): Element | null {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  return slot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
}

/** The element and its ancestors, nearest first, up to but without the body. */
export function lineOf(element: Element | null): Element[] {
  const line: Element[] = [];
  for (let at = element; at && at !== document.body && at !== document.documentElement; at = parentOf(at))
    line.push(at);
  return line;
}

export function contains(outer: Element, inner: Node): boolean {
  for (let at: Node | null = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

/** Whether the element, or anything in it, can be drawn. */
function isRendered(element: Element): boolean {
  if (element.checkVisibility()) return true;
  return getComputedStyle(element).display === "contents";
}

/** The elements that can be drawn, in order. */
export function renderedElements(root: Element = document.documentElement): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!(node instanceof Element) || !isRendered(node)) return;
    found.push(node);
    for (const child of childrenOf(node)) visit(child);
  };
  visit(root);
  return found;
}

/** Whether a person could see the element, were it scrolled to and uncovered. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (width <= 1 && height <= 1) return false;
  return width > 0 && height > 0 && (right + scrollX > -2000 || document.dir === "rtl") && bottom + scrollY > -1e6;
}

export const tidy = (text: string): string =>
  text
    .normalize("NFC")
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();

export const fold = (text: string): string => tidy(text).toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

/** Whether an element hides all that is in it: transparent, or collapsed and clipped. */
function hidesContent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.opacity === "0") return true;
  if (style.overflow === "visible" || /^(inline|contents)$/.test(style.display)) return false;
  const isRoot = element === document.body || element === document.documentElement;
  const { width, height } = element.getBoundingClientRect();
  return !isRoot && (width <= 1 || height <= 1);
}

function ownText(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement && !element.multiple && element.size <= 1) {
    return element.selectedOptions[0]?.label ?? "";
  }
  if (element instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(element.type) ? element.value : "";
  return element.matches("textarea, iframe, canvas, video, audio, object, noscript") ? "" : undefined;
}

/** Whether an element only stresses some words of the text around it, as in "Blue mug <b>XL</b>". */
const isEmphasis = (element: Element): boolean =>
  element.matches("b, strong, em, i, small, sup, sub, mark") &&
  /\p{L}/u.test(element.textContent ?? "") &&
  [element.previousSibling, element.nextSibling].some((near) => near instanceof Text && /\p{L}/u.test(near.data));

/** The text that is drawn inside an element, a line for each block. Where apart is true, a line for each element. */
export function visibleText(root: Element, skip?: Element, apart = false): string {
  let text = "";
  const visit = (element: Element): void => {
    if (element === skip || !isRendered(element)) return;
    const style = getComputedStyle(element);
    if (element !== root && hidesContent(element, style)) return;
    const inline = /^(inline|contents)$/.test(style.display) && element.localName !== "br";
    const gap =
      (apart && !(inline && isEmphasis(element))) || !(inline || /^(inline|table-cell)/.test(style.display))
        ? "\n"
        : inline
          ? ""
          : " ";
    const shown = style.visibility === "visible";
    const folded = element instanceof HTMLDetailsElement && !element.open;
    const own = ownText(element);
    text += gap + (shown ? (own ?? "") : "");
    for (const child of own === undefined ? childrenOf(element) : []) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && shown && !folded) text += child.data.replace(/\s+/g, " ");
    }
    text += gap;
  };
  visit(root);
  return text.split("\n").map(tidy).filter(Boolean).join("\n");
}

/** The elements that a selector fits, in the document and in every shadow root. */
export const selected = (css: string): Element[] => agent.allRoots().flatMap((root) => [...root.querySelectorAll(css)]);
