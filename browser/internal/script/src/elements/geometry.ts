import type { Box } from "../spec.ts";
import { agent, rectOf, styleOf } from "./tree.ts";
import { isVisible } from "./visibility.ts";
import { tidy } from "./words.ts";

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
  const outer = toScreen(rectOf(owner), parent);
  const scale = owner instanceof HTMLElement && owner.offsetWidth ? outer.width / owner.offsetWidth : parent.scale;
  const { paddingLeft, paddingTop } = styleOf(owner);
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

/** The point at a share of a line's length, in the viewport. */
export function pointAlong(line: SVGGeometryElement, share: number): DOMPoint {
  return line.getPointAtLength(line.getTotalLength() * share).matrixTransform(line.getScreenCTM() ?? undefined);
}
