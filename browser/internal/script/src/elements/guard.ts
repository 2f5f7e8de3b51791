// Whether the element that a press was aimed at is still under it.

import { reaches } from "./aim.ts";
import { elementAt, fromScreen, type Place, type Point } from "./geometry.ts";
import { rowTitleOf } from "./identity/rows.ts";
import { MAX_LINE, steady } from "./identity/steady.ts";
import { forget } from "./memo.ts";
import { resolve } from "./refs.ts";
import { controlAround } from "./roles.ts";
import { agent, contains, rectOf } from "./tree.ts";

const rowOf = (hit: Element): string => steady(rowTitleOf(controlAround(hit)).join());

/** A page that draws a list anew may reuse its elements for other rows, or replace them with ones that are just alike. */
function likenessOf(hit: Element): string {
  const { localName, textContent } = controlAround(hit);
  const words = textContent && textContent.length <= MAX_LINE ? steady(textContent) : "";
  return [localName, words, rowOf(hit)].join("\n");
}

/** Has the next action's press count only if it lands on the element. Returns false if it is too late for that. */
export function guard(place: Place, ref: number, point: Point): boolean {
  const [element, at] = [resolve(ref), fromScreen(point, place)];
  const aimed = elementAt(at);
  if (!element || !aimed) return false;
  const isOn = (hit: Element): boolean => contains(element, hit) || reaches(hit, element);
  if (!isOn(aimed)) return false;
  const [likeness, row, box] = [likenessOf(aimed), rowOf(aimed), rectOf(element)];
  agent.guardPress({
    beforeMove() {
      forget();
      const hit = elementAt(at);
      return hit !== null && (!element.isConnected || isOn(hit)) && likenessOf(hit) === likeness;
    },
    atPress({ clientX: x, clientY: y }) {
      forget();
      const hit = elementAt({ x, y });
      if (!hit || !element.isConnected) return hit !== null && rowOf(hit) === row;
      // What the pointer brings up over an element is what a person would press too.
      const isCoveredInPlace =
        rectOf(element).x === box.x && rectOf(element).y === box.y && Math.hypot(x - at.x, y - at.y) < 2;
      return isOn(hit) || isCoveredInPlace;
    },
  });
  return true;
}
