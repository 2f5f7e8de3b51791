// What a recorder and a replay ask: what an action is aimed at, and where to aim it again.

import { matches } from "../native.ts";
import { type Description, describe } from "./describe.ts";
import { elementAt, fromScreen, type Place, type Point } from "./geometry.ts";
import { type Caret, caretAt, nodeAt, takesCaret } from "./identity/caret.ts";
import { type Likeness, likenessOf } from "./identity/clues.ts";
import { isWhole, type Kind, type Picked, pick, pickScroller, pickWords } from "./identity/pick.ts";
import { type Position, pointOn } from "./identity/point.ts";
import { TEXT } from "./identity/target.ts";
import { resolve } from "./refs.ts";
import { roleOf } from "./roles.ts";
import { agent } from "./tree.ts";
import { valuesOf } from "./values.ts";

export { activity } from "./identity/activity.ts";

/** The subjects are those of browser.Subject. */
type Subject = "pressed" | "words" | "scroller" | "focus";

/** The fields are those of browser.Identity. */
interface Identity {
  description: Description;
  likeness: Likeness;
  kind: Kind;
  whole: boolean;
  caret?: Caret;
}

function pickSubject(subject: Subject, point: Point): Picked | undefined {
  if (subject === "focus") {
    const element = agent.focusedElement() ?? document.body;
    return { element, role: roleOf(element), kind: element === document.body ? "background" : "control" };
  }
  const hit = subject === "words" ? nodeAt(point) : elementAt(point);
  if (!hit) return undefined;
  if (subject === "words" || !(hit instanceof Element)) return pickWords(hit);
  return subject === "scroller" ? pickScroller(hit) : pick(hit);
}

export function identify(place: Place, subject: Subject, at: Point): Identity | null {
  const point = fromScreen(at, place);
  const picked = pickSubject(subject, point);
  if (!picked) return null;
  const { element, role, kind } = picked;
  const hasCaret = subject !== "focus" && subject !== "scroller" && (role === TEXT || takesCaret(element));
  return {
    description: describe(element, place),
    likeness: likenessOf(picked),
    kind,
    whole: isWhole(element) && role !== "slider",
    caret: hasCaret ? caretAt(element, point) : undefined,
  };
}

/** Returns the screen pixel of a recorded position, or null if the element no longer has it. */
export function pointOf(place: Place, ref: number, position: Position): Point | null {
  const element = resolve(ref);
  const point = element && pointOn(element, position);
  if (!point) return null;
  return { x: Math.round(place.x + point.x * place.scale), y: Math.round(place.y + point.y * place.scale) };
}

/** The fields are those of browser.Reading. */
interface Reading {
  value: string;
  sends: string;
  scrolled: Point;
  room: Point;
}

/** Says what a field holds now, and how far a box is scrolled. A password is not read. */
export function read(ref: number): Reading | null {
  const element = resolve(ref);
  if (!element) return null;
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
  const scrolled = { x: Math.round(Math.abs(scrollLeft)), y: Math.round(scrollTop) };
  return {
    value: matches(element, "[type=password]") ? "" : valuesOf(element).join(", "),
    sends: element instanceof HTMLSelectElement ? element.value : "",
    scrolled,
    room: { x: scrollWidth - clientWidth - scrolled.x, y: scrollHeight - clientHeight - scrolled.y },
  };
}
