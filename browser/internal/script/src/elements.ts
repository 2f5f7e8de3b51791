// The element layer: what is at a point, where a described thing is, and whether it can be used.
// Boxes and points are in screen pixels, converted by the Place of the frame.

import { type Description, describe, resolve } from "./elements/describe.ts";
import { type Query, search } from "./elements/find.ts";
import { elementAt, fromScreen, type Place, type Point, placeOfFrame, scrollTo } from "./elements/geometry.ts";
import { controlAround } from "./elements/roles.ts";
import { matches, nameableAround, type Target } from "./elements/target.ts";
import { agent, visibleText } from "./elements/tree.ts";

export { boxesOf, shownText } from "./elements/mask.ts";
export { outline } from "./elements/outline.ts";

const MAX_RESULTS = 1000;
/** Beyond this many results, the costly row text is left out. */
const DETAILED_RESULTS = 20;

const owners = new Map<string, WeakRef<Element>>();
const frames = new WeakMap<Element, string>();

/** Records that an element holds the frame with this id. */
export function adopt(owner: Element, frame: string): void {
  owners.set(frame, new WeakRef(owner));
  frames.set(owner, frame);
}

/** Says where a child frame is, or returns null if its element has not been adopted. */
export function placeOf(place: Place, frame: string): Place | null {
  const owner = owners.get(frame)?.deref();
  return owner ? placeOfFrame(owner, place) : null;
}

/** Describes the control at a point, or names the frame that is there. */
export function at(place: Place, point: Point): { frame?: string; element?: Description } {
  const hit = elementAt(fromScreen(point, place));
  if (!hit) return {};
  return { frame: frames.get(hit), element: describe(nameableAround(controlAround(hit)), place, true) };
}

export function focused(place: Place): Description | null {
  const element = agent.focusedElement();
  return element && describe(element, place, true);
}

export function find(place: Place, query: Query): (Description & { rank: number })[] {
  const { elements, rank } = search(query);
  return elements
    .slice(0, MAX_RESULTS)
    .map((element, index) => ({ ...describe(element, place, index < DETAILED_RESULTS), rank }));
}

export function locate(place: Place, target: Target): Description[] {
  return matches(target)
    .slice(0, DETAILED_RESULTS)
    .map((element) => describe(element, place, true));
}

/** Describes an element anew, after scrolling to it if asked. Returns null if it has left the page. */
export function refresh(place: Place, ref: number, scroll: boolean): Description | null {
  const element = resolve(ref);
  if (element && scroll) scrollTo(element);
  return element && describe(element, place, true);
}

export function text(): string {
  return document.documentElement ? visibleText(document.documentElement) : "";
}
