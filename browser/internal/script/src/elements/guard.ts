// Whether the element that a press was aimed at is still under it.

import { matches } from "../native.ts";
import { reaches } from "./aim.ts";
import { elementAt, fromScreen, type Place, type Point } from "./geometry.ts";
import { rowTitleOf } from "./identity/rows.ts";
import { MAX_LINE, steady } from "./identity/steady.ts";
import { forget } from "./memo.ts";
import { resolve } from "./refs.ts";
import { controlAround } from "./roles.ts";
import { agent, ancestry, contains, parentOf, rectOf } from "./tree.ts";

/** What lies over an element from this near in the tree is part of it, as a field's icon or a card's overlay is. */
const OWN_COVER_DEPTH = 2;

/** Where the last press missed though its element had not moved. If the same happens there again, that is how the page works. */
let lastChange: Point | undefined;

const rowOf = (element: Element): string => steady(rowTitleOf(element).join());

function wordsOf({ textContent }: Element): string {
  return textContent && textContent.length <= MAX_LINE ? steady(textContent) : "";
}

function spans(element: Element, { x, y }: Point): boolean {
  const { left, top, right, bottom } = rectOf(element);
  return x >= left && x <= right && y >= top && y <= bottom;
}

function isOn(element: Element, at: Point): boolean {
  const hit = elementAt(at);
  if (!hit) return false;
  const near = ancestry(parentOf(element)).slice(0, OWN_COVER_DEPTH);
  return (
    contains(element, hit) || reaches(hit, element) || (spans(element, at) && near.some((box) => contains(box, hit)))
  );
}

/** Has the next action's press count only if it lands on the element. Returns null if it is too late for that. */
export function guard(place: Place, ref: number, point: Point): { onFrame: boolean } | null {
  const [element, aimed] = [resolve(ref), fromScreen(point, place)];
  const under = elementAt(aimed);
  if (!element || !under || !isOn(element, aimed)) return null;
  const control = controlAround(under);
  const [row, words] = [rowOf(control), wordsOf(control)];
  const isUsual = lastChange?.x === point.x && lastChange.y === point.y;
  lastChange = undefined;

  // A page that draws a list anew may replace its elements with ones that are just alike, or reuse them for other rows.
  const holds = (at: Point, hovered: boolean): boolean => {
    forget();
    const hit = elementAt(at);
    const isThere = element.isConnected && isOn(element, at);
    if (!hit || (element.isConnected && !isThere && !spans(element, at))) return false;
    const now = isThere && control.isConnected ? control : controlAround(hit);
    const isSame = rowOf(now) === row && (wordsOf(now) === words || (hovered && now === control));
    if (isSame && (isThere || !element.isConnected)) return true;
    lastChange = point;
    return isUsual;
  };
  agent.guardPress({
    beforeMove: () => holds(aimed, false),
    atPress: ({ clientX: x, clientY: y }) => holds({ x, y }, true),
  });
  return { onFrame: matches(under, "iframe, frame, object, embed") };
}
