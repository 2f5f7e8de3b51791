// Where to click an element, and how to scroll so that there is such a place.

import { matches } from "../native.ts";
import type { Box } from "../spec.ts";
import { elementAt, fromScreen, intersect, type Place, type Point, pointAlong, toScreen } from "./geometry.ts";
import { forget } from "./memo.ts";
import { controlAround, isControl, labelsOf } from "./roles.ts";
import { ancestry, contains, parentOf, rectOf, styleOf } from "./tree.ts";
import { isTransparent } from "./visibility.ts";
import { boxOf, isDropdown, surfaceOf, wrappersOf } from "./widget.ts";

export interface Aim {
  /** A screen pixel that is on the element, if any is in view. */
  point?: Point;
  /** What is drawn over the element at that point. */
  cover?: Element;
}

/** A distance from an element's left or top edge: some pixels, or a share of its size. */
interface Length {
  pixels: number;
  share: number;
}

/** A point within an element. */
export interface Offset {
  x: Length;
  y: Length;
}

/** The shares of an element's width and height at which to try it, the middle first. */
const ACROSS = [0.5, 0.25, 0.75, 0.08, 0.92];
const DOWN = [0.5, 0.25, 0.75];
/** How near a transparent input must be in the tree to be the working part of what is drawn under it. */
const OVERLAY_DEPTH = 3;

/** Whether a click that lands on hit works the element. */
export function reaches(hit: Element, element: Element): boolean {
  const own = [element, surfaceOf(element), ...labelsOf(element), ...(isDropdown(element) ? [boxOf(element)] : [])];
  if (own.some((part) => contains(part, hit))) return true;
  const near = ancestry(element).slice(1, OVERLAY_DEPTH + 1);
  // Either of a transparent input and what is drawn for it may be on top.
  if (matches(element, "input, select") && isTransparent(element) && near[0] && contains(near[0], hit)) {
    return wrappersOf(element).length > 0;
  }
  if (matches(hit, "input, select") && isTransparent(hit)) return near.some((at) => contains(at, hit));
  // Words that let clicks through are a label on what lies under them.
  if (styleOf(element).pointerEvents !== "none" || isControl(element)) return false;
  const under = element instanceof SVGElement ? element.ownerSVGElement : near.find(takesClicks);
  return under ? contains(under, hit) : false;
}

const takesClicks = (element: Element): boolean => styleOf(element).pointerEvents !== "none";

/** Whether a control lets clicks through by its own style, as some disabled links do. */
export function ignoresPointer(element: Element): boolean {
  const parent = parentOf(surfaceOf(element));
  return isControl(element) && !takesClicks(surfaceOf(element)) && parent !== null && takesClicks(parent);
}

function offsetPoint(box: Box, { x, y }: Offset, scale: number): Point {
  const along = (size: number, { pixels, share }: Length): number => Math.min(pixels * scale + share * size, size - 1);
  return { x: Math.ceil(box.x + along(box.width, x)), y: Math.ceil(box.y + along(box.height, y)) };
}

/** The pixels in view at which to try an element, the best first. */
function pointsOn(surface: Element, place: Place, offset?: Offset): Point[] {
  if (offset) {
    const point = offsetPoint(toScreen(rectOf(surface), place), offset, place.scale);
    const inView = intersect({ ...point, width: 1, height: 1 }, place.clip);
    return inView.width > 0 && inView.height > 0 ? [point] : [];
  }
  const along = surface instanceof SVGGeometryElement ? ACROSS.map((share) => pointAlong(surface, share)) : [];
  const onStroke = along.map(({ x, y }) => toScreen({ x, y, width: 1, height: 1 }, place));
  const inBox = [...surface.getClientRects()].flatMap((rect) => {
    const { x, y, width, height } = intersect(toScreen(rect, place), place.clip);
    if (width < 1 || height < 1) return [];
    return DOWN.flatMap((down) =>
      ACROSS.map((across) => ({ x: Math.floor(x + width * across), y: Math.floor(y + height * down) })),
    );
  });
  const inView = onStroke
    .map((pixel) => intersect(pixel, place.clip))
    .filter(({ width, height }) => width * height > 0);
  return [...inBox, ...inView.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }))];
}

/** Finds a pixel at which a click would reach the element, as near its middle as can be. */
export function aim(element: Element, place: Place, offset?: Offset): Aim {
  const surface = surfaceOf(element);
  // The middle of a card may be one of its buttons, and that of a label a link: the last places at which to click.
  const isInner = (control: Element): boolean =>
    control !== element && control !== surface && isControl(control) && contains(surface, control);
  let inner: Aim | undefined;
  let covered: Aim | undefined;
  for (const point of pointsOn(surface, place, offset)) {
    const hit = elementAt(fromScreen(point, place));
    if (!hit) continue;
    if (!reaches(hit, element)) covered ??= { point, cover: hit };
    else if (isInner(controlAround(hit))) inner ??= { point };
    else return { point };
  }
  return inner ?? covered ?? {};
}

/** Where in its scrollers to put an element. The later ones get it out from under sticky headers and columns. */
const ALIGNMENTS: [block: ScrollLogicalPosition, inline: ScrollLogicalPosition][] = [
  ["center", "nearest"],
  ["center", "center"],
  ["end", "end"],
  ["start", "start"],
  ["end", "start"],
  ["start", "end"],
  ["center", "nearest"],
];

/** Scrolls until a point within a large element is in the middle of each of its scrollers. */
function scrollToOffset(surface: Element, offset: Offset): void {
  for (const scroller of [...ancestry(parentOf(surface)), null]) {
    const { x, y } = offsetPoint(surface.getBoundingClientRect(), offset, 1);
    const view = scroller?.getBoundingClientRect() ?? { x: 0, y: 0, width: innerWidth, height: innerHeight };
    const [left, top] = [x - view.x - view.width / 2, y - view.y - view.height / 2];
    (scroller ?? window).scrollBy({ left, top, behavior: "instant" });
  }
}

/** Scrolls to where a click would reach the element, if there is such a place. */
export function scrollTo(element: Element, offset?: Offset): void {
  const surface = surfaceOf(element);
  const clip = { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const isClear = (): boolean => {
    forget();
    const { point, cover } = aim(element, { x: 0, y: 0, scale: 1, clip, title: "", visible: true }, offset);
    return point !== undefined && cover === undefined;
  };
  for (const [block, inline] of ALIGNMENTS) {
    surface.scrollIntoView({ block, inline, behavior: "instant" });
    if (isClear()) return;
  }
  if (offset) scrollToOffset(surface, offset);
  forget();
}
