import { matches } from "../native.ts";
import { holdsPassword } from "../password.ts";
import { isDateField } from "./dates.ts";
import { listen } from "./hook.ts";
import { focusedElement } from "./roots.ts";

const { hasFocus } = Document.prototype;
/** A field this short or narrow is probably one of a row, with a script that moves the focus along. */
const SHORT_FIELD = 8;
const NARROW_FIELD = 110;

const TAKES_TEXT = ":read-write, select, [role=combobox], [role=listbox], [role=textbox], [role=spinbutton]";

let lastKey: KeyboardEvent | undefined;
let lastFocused: Element | null = null;

function keyDown(event: KeyboardEvent): void {
  if (event.isTrusted) lastKey = event;
}

export function forgetKey(): void {
  lastKey = undefined;
}

export function watchKeys(): void {
  listen("keydown", keyDown);
}

/** Reports whether the page kept the action's last key from the browser. */
export function keyTaken(): boolean {
  return lastKey?.defaultPrevented ?? false;
}

interface Focus {
  password: boolean;
  line: boolean;
  /** Whether it takes typed text at all, and whether as the parts of a date or time. */
  field: boolean;
  date: boolean;
  /** Whether the focus is elsewhere than when last asked. */
  moved: boolean;
  /** How many characters can be typed before a script may want to move the focus or the caret. 0 is any number. */
  room: number;
}

/** Describes the focused element, or returns null if the focus is in another frame. */
export function focus(): Focus | null {
  const element = focusedElement();
  if (!Reflect.apply(hasFocus, document, []) || matches(element, "iframe, frame, object, embed")) return null;
  const moved = element !== lastFocused;
  lastFocused = element;
  const field =
    matches(element, TAKES_TEXT) === true || (element !== null && Boolean(Reflect.get(element, "editContext")));
  if (!(element instanceof HTMLInputElement))
    return { password: false, line: false, field, date: false, moved, room: 0 };
  const { type, maxLength, value, inputMode, offsetWidth } = element;
  const boxed = (maxLength > 0 && maxLength <= SHORT_FIELD) || (offsetWidth > 8 && offsetWidth < NARROW_FIELD);
  const masked = type === "tel" || inputMode === "numeric" || inputMode === "tel";
  return {
    password: holdsPassword(element),
    line: true,
    field,
    date: isDateField(element),
    moved,
    room: boxed || masked ? 1 : Math.max(0, maxLength - value.length),
  };
}
