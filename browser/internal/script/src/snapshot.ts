// What a page shows, as data: its lines of text, its rows and its fields, and what an action is about to press.
// A replay compares two of these to know what a step changed.

import { matches } from "./native.ts";
import { agent } from "./snapshot/dom.ts";
import { watchEdits } from "./snapshot/fields.ts";
import { type Content, readContent } from "./snapshot/lines.ts";
import { type Pressed, pressedAt } from "./snapshot/rows.ts";

interface Point {
  x: number;
  y: number;
}

interface Snapshot extends Content {
  url: string;
  document: number;
  pressed: Pressed[];
  covered: boolean;
}

watchEdits();

function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = agent.shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** Where the page is tried, in shares of its width. A dialog or a drawer would be at one of them. */
const ACROSS = [0.1, 0.5, 0.9];

function isCovered(): boolean {
  const [layer, ...others] = ACROSS.map((share) => elementAt({ x: innerWidth * share, y: innerHeight / 2 }));
  if (!(layer instanceof HTMLDivElement) || others.some((other) => other !== layer)) return false;
  const isWhole = layer.offsetHeight >= (visualViewport?.height ?? innerHeight);
  return isWhole && getComputedStyle(layer).position === "fixed" && layer.textContent.trim() === "";
}

/** The points are on the screen, and the place says where this document is. Without points, keys are about to be pressed. */
export function take(place: Point & { scale: number }, points: Point[] | null): Snapshot {
  const inside = ({ x, y }: Point): Point => ({ x: (x - place.x) / place.scale, y: (y - place.y) / place.scale });
  const targets = points ? points.map(inside).map(elementAt) : [agent.focusedElement()];
  const pressed = targets.flatMap((target) =>
    target && !matches(target, "html, body, iframe") ? pressedAt(target) : [],
  );
  return { ...readContent(), url: location.href, document: performance.timeOrigin, pressed, covered: isCovered() };
}
