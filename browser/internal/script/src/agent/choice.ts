// Gives a control the value that was chosen in a drawn popup, with events that are as real as Chrome allows.
//
// A script's events have isTrusted false. So Pillion presses an arrow key, which the page does not hear, and which has
// Chrome itself change the control and send its events. The chosen value is put in before the page's listeners run.

import { listen } from "./hook.ts";
import { focusedElement } from "./roots.ts";

// React hides these setters on each control, and ignores an event for a value that was set through its own.
const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set;
const setIndex = Object.getOwnPropertyDescriptor(HTMLSelectElement.prototype, "selectedIndex")?.set;

/** A value of each type, for an arrow key to change: in an empty field it changes nothing that counts. */
const SAMPLES: Record<string, string> = {
  date: "2001-02-03",
  time: "04:05:06.007",
  "datetime-local": "2001-02-03T04:05:06.007",
  month: "2001-02",
  week: "2001-W03",
};

/** Keys that Pillion is to press, after which it calls continueChoice. */
export type Keys = ("ArrowDown" | "Shift+Tab" | "Tab")[];

interface Choice {
  control: HTMLElement;
  /** Readies the control for the arrow key. */
  prepare: () => void;
  apply: () => void;
  /** How many of Pillion's keys are still to come, and which to try if they change nothing. */
  keysToCome: number;
  retry: Keys;
  /** The events that Chrome has not sent yet. */
  owed: Set<string>;
  /** What had the focus before. A script can open a picker whose control does not have it. */
  focused: Element | null;
}

let choice: Choice | undefined;
let movingFocus = false;

/** Moves the focus without the page hearing of it. */
function moveFocus(to: Element | null): void {
  const from = focusedElement();
  if (to === from) return;
  movingFocus = true;
  if (from instanceof HTMLElement) from.blur();
  if (to instanceof HTMLElement) to.focus({ preventScroll: true });
  movingFocus = false;
}

function focusMoved(event: Event): void {
  if (movingFocus) event.stopImmediatePropagation();
}

function keyDown(event: KeyboardEvent): void {
  if (!choice?.keysToCome || !event.isTrusted) return;
  choice.keysToCome--;
  event.stopImmediatePropagation();
  if (focusedElement() !== choice.control) event.preventDefault();
  else if (event.key === "ArrowDown") choice.prepare();
}

function changed(event: Event): void {
  if (!event.isTrusted || !choice?.owed.delete(event.type)) return;
  if (event.type === "input") choice.apply();
}

export function watchChoices(): void {
  listen("keydown", keyDown);
  for (const type of ["input", "change"]) listen(type, changed);
  for (const type of ["focus", "focusin", "blur", "focusout"]) listen(type, focusMoved);
}

/** Forgets a choice that a dialog kept from being finished. */
export function forgetChoice(): void {
  choice = undefined;
}

function begin(control: HTMLElement, apply: () => void, prepare: Choice["prepare"], retry: Keys = []): Keys {
  const focused = focusedElement();
  moveFocus(control);
  const keys: Keys = focusedElement() === control ? ["ArrowDown"] : [];
  const owed = new Set(["input", "change"]);
  choice = { control, apply, prepare, keysToCome: keys.length, retry: keys.length > 0 ? retry : [], owed, focused };
  listen("change", changed, control.getRootNode()); // it does not leave a shadow root
  return keys;
}

export function chooseOption(select: HTMLSelectElement, index: number): Keys {
  const choose = (at: number) => () => setIndex?.call(select, at);
  return index === select.selectedIndex ? [] : begin(select, choose(index), choose(index - 1));
}

export function chooseValue(input: HTMLInputElement, value: string): Keys {
  if (value === input.value) return [];
  const { type } = input;
  const apply = (): void => {
    if (input.type !== type) input.type = type;
    setValue?.call(input, value);
  };
  const sample = SAMPLES[type];
  const hasFixedPart = Number.parseInt(input.min, 10) === Number.parseInt(input.max, 10);
  if (sample === undefined || hasFixedPart) return begin(input, apply, () => makeSlider(input));
  // If the key changes nothing, the focus is on the field's icon, which comes after its last part.
  return begin(input, apply, () => setValue?.call(input, input.value || sample), ["Shift+Tab", "ArrowDown", "Tab"]);
}

/** No key is sure to change a colour, a text, or a date with a part that is fixed. So for the one key, the field is a slider. */
function makeSlider(input: HTMLInputElement): void {
  input.type = "range";
  setValue?.call(input, String(Number.MAX_SAFE_INTEGER));
}

/** Returns more keys to press, or else ends the choice with the events that Chrome did not send. */
export function continueChoice(): Keys {
  const made = choice;
  if (!made) return [];
  if (made.owed.has("input") && made.keysToCome === 0 && made.retry.length > 0) {
    made.keysToCome = made.retry.length;
    return made.retry.splice(0);
  }
  choice = undefined;
  if (focusedElement() === made.control) moveFocus(made.focused);
  if (made.owed.has("input")) made.apply();
  for (const type of made.owed)
    made.control.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  return [];
}
