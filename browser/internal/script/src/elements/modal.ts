import { elementAt } from "./geometry.ts";
import { ancestry, contains, rectOf, selected, styleOf } from "./tree.ts";
import { isVisible, showsContent } from "./visibility.ts";

const SAMPLE = 20;

const isFixed = (element: Element): boolean => styleOf(element).position === "fixed";

function fillsScreen(element: Element): boolean {
  const { left, top, right, bottom } = rectOf(element);
  const { clientWidth, clientHeight } = document.documentElement;
  return left <= 0 && top <= 0 && right >= clientWidth && bottom >= Math.min(clientHeight, innerHeight);
}

/** What is drawn at an element's middle, or at the nearest point on the screen. */
function hitFor(element: Element): Element | null {
  const { x, y, width, height } = rectOf(element);
  const clamp = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
  return elementAt({ x: clamp(x + width / 2, innerWidth), y: clamp(y + height / 2, innerHeight) });
}

/** A fixed layer that holds one of the rivals, while a backdrop over the whole screen covers all that it does not hold. */
function unmarkedDialog(rivals: Element[]): Element | undefined {
  const layers = new Set(rivals.flatMap((rival) => ancestry(rival).find(isFixed) ?? []));
  return [...layers].find((layer) => {
    const inside = new Set(rivals.filter((rival) => contains(layer, rival)));
    const shows = (rival: Element): boolean => ancestry(hitFor(rival) ?? document.documentElement).includes(rival);
    const veiled = (rival: Element): boolean =>
      ancestry(hitFor(rival) ?? rival).some((at) => isFixed(at) && !contains(at, rival) && fillsScreen(at));
    // Each question costs a hit test, and a backdrop that covers the first few covers all.
    const outside = rivals.filter((rival) => !inside.has(rival)).slice(0, SAMPLE);
    return [...inside].slice(0, SAMPLE).some(shows) && outside.every(veiled);
  });
}

/** What is behind a modal dialog cannot be meant while the dialog has an answer. */
export function withoutThoseBehind(rivals: Element[]): Element[] {
  if (rivals.length < 2) return rivals;
  const isOpen = (dialog: Element): boolean => isVisible(dialog) || showsContent(dialog);
  const dialog = selected("dialog:modal, [aria-modal=true]").findLast(isOpen) ?? unmarkedDialog(rivals);
  const inside = rivals.filter((rival) => dialog && contains(dialog, rival));
  return inside.length > 0 ? inside : rivals;
}
