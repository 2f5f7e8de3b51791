// Form fields, and what has been entered into them.

import { matches } from "../native.ts";
import { classOf, tidy } from "./dom.ts";

export interface Field {
  ref: number;
  name: string;
  label: string;
  type: string;
  value: string;
  sends: string;
  checked: boolean;
  entered: string;
  edits: number;
  invalid: boolean;
  path: string;
  row: number;
}

export const FIELDS =
  "input:not([type=submit], [type=button], [type=reset], [type=image]), select, textarea, [contenteditable]:not([contenteditable=false])";
/** What is on or off as a checkbox is, but is drawn by the page. */
export const SWITCHES = "[aria-checked]:not(input), [aria-pressed]";
const INVALID_CLASS = /(^|\s)(is-invalid|invalid|has-error|error|field_with_errors|[\w-]+[-_]error)(\s|$)/;

interface State {
  ref: number;
  edits: number;
  entered: string;
}

const states = new WeakMap<Element, State>();
let lastRef = 0;

function stateOf(field: Element): State {
  const state = states.get(field) ?? { ref: ++lastRef, edits: 0, entered: "" };
  states.set(field, state);
  return state;
}

export const refOf = (control: Element): number =>
  matches(control, `${FIELDS}, ${SWITCHES}`) ? stateOf(control).ref : 0;

function typeOf(field: Element): string {
  if (field instanceof HTMLInputElement) return field.type;
  if (matches(field, "select, textarea")) return field.localName;
  return matches(field, SWITCHES) ? "switch" : "editor";
}

function contentOf(field: Element): string {
  if (typeOf(field) === "switch") return "";
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join("\n");
  if (field instanceof HTMLTextAreaElement) return field.value;
  // biome-ignore lint/performance/useDomNodeTextContent: textContent runs an editor's paragraphs together
  if (!(field instanceof HTMLInputElement)) return field instanceof HTMLElement ? field.innerText : "";
  if (field.files) return [...field.files].map(({ name }) => name).join("\n");
  return /^(password|checkbox|radio)$/.test(field.type) ? "" : field.value;
}

/** Keeps what is entered as it comes, since a page may clear the field before it is next looked at. */
export function watchEdits(): void {
  const note = (event: Event): void => {
    const [field] = event.composedPath();
    if (!(field instanceof Element) || !matches(field, FIELDS)) return;
    const state = stateOf(field);
    state.edits++;
    state.entered = contentOf(field);
  };
  addEventListener("input", note, true);
}

function isInvalid(field: Element): boolean {
  const marked = (element: Element | null): boolean => element !== null && INVALID_CLASS.test(classOf(element));
  return (field.ariaInvalid ?? "false") !== "false" || marked(field) || marked(field.parentElement);
}

export function readField(field: Element, path: string, row: number): Field {
  const input = field instanceof HTMLInputElement ? field : undefined;
  const label = (field as HTMLInputElement).labels?.[0];
  const words = [...(label?.childNodes ?? [])].filter((node) => !node.contains(field)).map((node) => node.textContent);
  return {
    ...stateOf(field),
    name: field.getAttribute("name") ?? "",
    label: tidy(field.ariaLabel || words.join("") || field.getAttribute("placeholder") || field.id),
    type: typeOf(field),
    value: contentOf(field),
    sends: matches(field, "select, [type=checkbox], [type=radio]") ? (field as HTMLInputElement).value : "",
    checked: input?.checked ?? (field.ariaChecked ?? field.ariaPressed) === "true",
    invalid: isInvalid(field),
    path,
    row,
  };
}
