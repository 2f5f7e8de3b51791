import type { Box } from "../spec.ts";
import { controlAround, isControl, labelsOf } from "./roles.ts";
import { agent, contains, isVisible, tidy } from "./tree.ts";

export interface Point {
  x: number;
  y: number;
}

/** Where a frame's viewport is on the screen. */
export interface Place extends Point {
  scale: number;
  /** The part of the screen on which the frame shows. */
  clip: Box;
  title: string;
  visible: boolean;
}

export const fromScreen = ({ x, y }: Point, place: Place): Point => ({
  x: (x - place.x) / place.scale,
  y: (y - place.y) / place.scale,
});

export const toScreen = ({ x, y, width, height }: Box, place: Place): Box => ({
  x: place.x + x * place.scale,
  y: place.y + y * place.scale,
  width: width * place.scale,
  height: height * place.scale,
});

export function intersect(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) };
}

export function placeOfFrame(owner: Element, parent: Place): Place {
  const outer = toScreen(owner.getBoundingClientRect(), parent);
  const scale = owner instanceof HTMLElement && owner.offsetWidth ? outer.width / owner.offsetWidth : parent.scale;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return {
    x: outer.x + (owner.clientLeft + Number.parseFloat(paddingLeft) || 0) * scale,
    y: outer.y + (owner.clientTop + Number.parseFloat(paddingTop) || 0) * scale,
    scale: scale || 1,
    clip: intersect(outer, parent.clip),
    title: tidy(owner.getAttribute("title") ?? owner.ariaLabel ?? ""),
    visible: parent.visible && isVisible(owner),
  };
}

export function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    const inner = hit && agent.shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() === hit?.getRootNode()) return hit;
    hit = inner;
  }
}

/** What a person clicks to use the element: its label, where the control itself is styled out of sight. */
export function surfaceOf(element: Element): Element {
  return isVisible(element) ? element : (labelsOf(element).find(isVisible) ?? element);
}

export interface Aim {
  /** A screen pixel that is on the element, if any is in view. */
  point?: Point;
  /** What is drawn over the element at that point. */
  cover?: Element;
}

const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92];

/** Finds a pixel at which a click would reach the element, as near its middle as can be. */
export function aim(element: Element, place: Place): Aim {
  const surface = surfaceOf(element);
  const reaches = (hit: Element): boolean => [element, ...labelsOf(element)].some((own) => contains(own, hit));
  // The middle of a card may be one of its buttons, which is the last place at which to click the card.
  const isInner = (hit: Element): boolean => controlAround(hit) !== element && contains(element, controlAround(hit));
  let inner: Aim | undefined;
  let covered: Aim = {};
  for (const rect of surface.getClientRects()) {
    const box = intersect(toScreen(rect, place), place.clip);
    if (box.width < 1 || box.height < 1) continue;
    for (const down of SPOTS.slice(0, 3)) {
      for (const across of SPOTS) {
        const point = { x: Math.floor(box.x + box.width * across), y: Math.floor(box.y + box.height * down) };
        const hit = elementAt(fromScreen(point, place));
        if (hit && reaches(hit)) {
          if (!isInner(hit) || !isControl(controlAround(hit))) return { point };
          inner ??= { point };
        } else if (hit && !covered.cover) covered = { point, cover: hit };
      }
    }
  }
  return inner ?? covered;
}

export function scrollTo(element: Element): void {
  surfaceOf(element).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
