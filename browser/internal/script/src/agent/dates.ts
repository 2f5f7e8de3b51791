// A native date or time field takes its parts in the order of the browser's language, so a whole value that is typed
// into it comes out as another: 2027-03-09 as a day in the year 70309. Such a value is entered as a picker would.

import { chooseValue, type Keys } from "./choice.ts";
import { focusedElement } from "./roots.ts";

const KINDS = /^(date|time|datetime-local|month|week)$/;
const TIME = /(\d\d?)(:\d\d(?::\d\d)?) ?(?:([ap])\.?m?\.?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const HALF_DAY = 12;

export const isDateField = (element: Element | null): element is HTMLInputElement =>
  element instanceof HTMLInputElement && KINDS.test(element.type);

/** Spells a date that starts with its year, such as 2027/3/9, as a field's value does. */
const withIsoDate = (text: string): string =>
  text.replace(YEAR_FIRST, (_, ...parts: string[]) =>
    parts
      .slice(0, 3)
      .map((part) => part.padStart(2, "0"))
      .join("-"),
  );

/** Spells text as a field's value. A time alone that may yet be followed by AM or PM is left to the keys. */
function asValue(text: string): string {
  const [time, hours = "", rest, half] = TIME.exec(text) ?? [];
  if (!time) return text;
  const date = text.slice(0, -time.length).replace(/[T ]+$/, "");
  if (!date && !half && Number(hours) <= HALF_DAY) return "";
  const hour = half ? (Number(hours) % HALF_DAY) + (half.toLowerCase() === "p" ? HALF_DAY : 0) : Number(hours);
  return `${date && `${date}T`}${String(hour).padStart(2, "0")}${rest}`;
}

/** Begins to give the focused field the value that the text spells, as a choice. It returns null if it spells none. */
export function enterDate(text: string): Keys | null {
  const field = focusedElement();
  if (!isDateField(field) || field.readOnly) return null;
  const probe = Object.assign(document.createElement("input"), { type: field.type });
  probe.value = asValue(withIsoDate(text.trim()));
  return probe.value ? chooseValue(field, probe.value) : null;
}
