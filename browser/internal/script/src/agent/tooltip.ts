import { allRoots } from "./roots.ts";

/** Chrome shows no more of a title than this. */
const MAX_TOOLTIP = 1024;

function titleOf(element: Element): string | null {
  if (element instanceof SVGElement) return element.querySelector(":scope > title")?.textContent ?? null;
  return element.localName === "iframe" ? "" : element.getAttribute("title");
}

/** The title that a browser with a window would show for the resting pointer. An empty one hides those around it. */
export function tooltip(): string {
  const hovered = allRoots().flatMap((root) => [...root.querySelectorAll(":hover")]);
  const title = hovered.map(titleOf).findLast((text) => text !== null);
  return (title ?? "").trim().slice(0, MAX_TOOLTIP);
}
