// Where to press an element so that the press means what the recorded one meant.

import { matches } from "../../native.ts";
import { scrollTo } from "../aim.ts";
import { elementAt, type Point, pointAlong } from "../geometry.ts";
import { controlAround, isControl, roleOf } from "../roles.ts";
import { contains, rectOf } from "../tree.ts";
import { surfaceOf } from "../widget.ts";
import { type Caret, pointOfCaret } from "./caret.ts";
import { isBlank } from "./looks.ts";
import { isWhole, pick } from "./pick.ts";
import { isShape } from "./shapes.ts";

type Share = [across: number, down: number];

/** The fields are those of browser.Position. */
export interface Position {
  at?: Share;
  caret?: Caret;
  bare?: boolean;
}

/** The shares of an element's size at which to try it, the middle first. */
const SHARES = [0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98];

function pointAt(element: Element, [across, down]: Share): Point {
  const { x, y, width, height } = rectOf(surfaceOf(element));
  return { x: Math.floor(x + across * width), y: Math.floor(y + down * height) };
}

function pointsAllOver(element: Element): Point[] {
  const grid = SHARES.flatMap((down) => SHARES.map((across) => pointAt(element, [across, down])));
  const along = element instanceof SVGGeometryElement ? SHARES.map((share) => pointAlong(element, share)) : [];
  return [...grid, ...along.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }))];
}

/** Whether each point of an element means something else: a drawing, a map or the track of a slider. */
const isSurface = (element: Element): boolean =>
  matches(element, "canvas, svg, img") ||
  roleOf(element) === "slider" ||
  (isBlank(element) && !isWhole(element) && !isShape(element) && !roleOf(element));

/** Whether a press at the point is one on the element itself, and on no smaller thing in it. */
function isOn(element: Element, point: Point): boolean {
  const hit = elementAt(point);
  return hit !== null && (hit === element || pick(hit).element === element);
}

/** Whether a press at the point is inside the element, and on no other control. */
function isWithin(element: Element, point: Point): boolean {
  const hit = elementAt(point);
  if (!hit || !contains(surfaceOf(element), hit)) return false;
  const control = controlAround(hit);
  return isBlank(element) || !isControl(control) || contains(control, element);
}

export function pointOn(element: Element, { at, caret, bare }: Position): Point | undefined {
  if (caret) return pointOfCaret(element, caret);
  if (at) {
    if (!elementAt(pointAt(element, at)) || !isWithin(element, pointAt(element, at))) {
      scrollTo(element, { x: { pixels: 0, share: at[0] }, y: { pixels: 0, share: at[1] } });
    }
    // The thumb and the fill of a track are part of it.
    const mustBeBare = bare && (!isBlank(element) || element instanceof SVGElement);
    const point = pointAt(element, at);
    if (mustBeBare ? isOn(element, point) : isWithin(element, point)) return point;
    if (isSurface(element)) return undefined;
  }
  const points = pointsAllOver(element);
  return (
    points.find((point) => isOn(element, point)) ??
    (bare ? undefined : points.find((point) => isWithin(element, point)))
  );
}
