import { elementAt } from "./geometry.ts";
import { contains, isVisible, lineOf, selected } from "./tree.ts";

const isFixed = (element: Element): boolean => getComputedStyle(element).position === "fixed";

function fillsScreen(element: Element): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  return left <= 0 && top <= 0 && right >= clientWidth && bottom >= Math.min(clientHeight, innerHeight);
}

/** What is drawn at an element's middle, or at the nearest point on the screen. */
function hitFor(element: Element): Element | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  const clamp = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
  return elementAt({ x: clamp(x + width / 2, innerWidth), y: clamp(y + height / 2, innerHeight) });
}

/** A fixed layer that holds one of the rivals, while a backdrop over the whole screen covers all that it does not hold. */
function unmarkedDialog(rivals: Element[]): Element | undefined {
  const layers = new Set(rivals.flatMap((rival) => lineOf(rival).find(isFixed) ?? []));
  return [...layers].find((layer) => {
    const inside = rivals.filter((rival) => contains(layer, rival));
    const shows = (rival: Element): boolean => lineOf(hitFor(rival) ?? document.documentElement).includes(rival);
    const veiled = (rival: Element): boolean =>
      lineOf(hitFor(rival) ?? rival).some((at) => isFixed(at) && !contains(at, rival) && fillsScreen(at));
    return inside.some(shows) && rivals.every((rival) => inside.includes(rival) || veiled(rival));
  });
}

/** What is behind a modal dialog cannot be meant while the dialog has an answer. */
export function withoutThoseBehind(rivals: Element[]): Element[] {
  if (rivals.length < 2) return rivals;
  const dialog = selected("dialog:modal, [aria-modal=true]").findLast(isVisible) ?? unmarkedDialog(rivals);
  const inside = rivals.filter((rival) => dialog && contains(dialog, rival));
  return inside.length > 0 ? inside : rivals;
}
