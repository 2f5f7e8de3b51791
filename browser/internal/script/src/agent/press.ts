// A press that is meant for one element. If the page has put something else under it, the page's listeners do not get it.

import { listen } from "./hook.ts";

export interface Guard {
  /** Whether the element is still there as the action begins. */
  beforeMove(): boolean;
  /** Whether it is as the button goes down. By then the page may have reacted to the pointer. */
  atPress(event: MouseEvent): boolean;
}

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const MOVES = ["pointermove", "mousemove"];

let next: Guard | undefined;
let current: Guard | undefined;
/** The number of presses that this action has had kept from the page. */
let refused = 0;
let missed = false;

/** Guards the first press of the next action. */
export function guardPress(guard: Guard): void {
  next = guard;
}

/** Says that the next action's press is meant for another document. */
export function refusePress(): void {
  next = { beforeMove: () => true, atPress: () => false };
}

/** Returns false if the action's press would miss, and so must not be made. */
export function beginPress(): boolean {
  [current, next, refused, missed] = [next, undefined, 0, false];
  return current?.beforeMove() ?? true;
}

/** Whether the action's press has missed. */
export const pressMissed = (): boolean => missed;

function pressed(event: MouseEvent): void {
  if (!event.isTrusted) return;
  if (event.type === "pointerdown") {
    missed ||= current?.atPress(event) === false;
    if (missed) refused++;
    current = undefined;
  }
  if (refused === 0 || (MOVES.includes(event.type) && event.buttons === 0)) return;
  // The first click of a double one went to its own document, which then closed.
  if (event.type === "mousedown" && event.detail > refused) missed = false;
  event.stopImmediatePropagation();
  // Cancelling pointerdown would suppress mousedown, and only cancelling mousedown keeps the focus in place.
  if (event.type !== "pointerdown") event.preventDefault();
}

export function watchPresses(): void {
  for (const type of [...EVENTS, ...MOVES]) listen(type, pressed);
}
