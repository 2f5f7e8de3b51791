// The page as it is drawn, through shadow roots and slots.

import { matches } from "../native.ts";

export const agent: typeof import("../agent.ts") = Reflect.get(globalThis, Symbol.for("pillion")).agent;

export function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  return (agent.shadowRootOf(element) ?? element).childNodes;
}

function parentOf(element: Element): Element | null {
  const { assignedSlot, parentNode, parentElement } = element;
  return assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : parentElement);
}

/** The element and its ancestors, nearest first, without the body. */
export function ancestry(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | null = element; at && !matches(at, "html, body"); at = parentOf(at)) line.push(at);
  return line;
}

export const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";

export const tidy = (text: string): string => text.replace(/\s+/g, " ").trim();
export const classOf = (element: Element): string => element.getAttribute("class") ?? "";

/** What like elements have in common: the tag and the first class. */
export const kindOf = (element: Element): string => `${element.localName}.${element.classList[0] ?? ""}`;
