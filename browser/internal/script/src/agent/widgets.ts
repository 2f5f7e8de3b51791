// The page's side of native popups. Chrome opens them as usual, but the mouse cannot reach them, so each is closed
// again and the overlay shows its like. Nothing is added to the page, which only gets the events of a choice.

import { closest } from "../native.ts";
import type { Choice, Widget } from "../spec.ts";
import { chooseOption, chooseValue, type Keys } from "./choice.ts";
import { listen } from "./hook.ts";
import { allRoots, focusedElement } from "./roots.ts";

const MAX_CHOICES = 10_000;
const PICKERS = ["date", "time", "datetime-local", "month", "week", "color"];

type Control = HTMLSelectElement | HTMLInputElement;

let owner: Control | undefined;
let ownOptions: HTMLOptionElement[] = [];
/** The field whose datalist would be showing. */
let suggesting: Element | null = null;

function maybeSuggest(event: Event): void {
  if (!event.isTrusted) return;
  const opens = event instanceof KeyboardEvent ? event.key === "ArrowDown" : event.type !== "focusout";
  const focused = focusedElement();
  const onField = event.type !== "click" || event.composedPath().includes(document.activeElement as Element);
  if (opens) suggesting = onField ? focused : null;
  else if (!(event instanceof KeyboardEvent) || event.key === "Enter") suggesting = null;
}

export function watchSuggestions(): void {
  for (const type of ["click", "input", "keydown", "focusout"]) listen(type, maybeSuggest);
}

function openControl(): Control | undefined {
  if (!CSS.supports("selector(:open)")) return undefined;
  return allRoots()
    .flatMap((root) => [...root.querySelectorAll<Control>("select:open, input:open")])
    .find((control) =>
      control instanceof HTMLInputElement
        ? PICKERS.includes(control.type)
        : getComputedStyle(control, "::picker(select)").appearance !== "base-select",
    );
}

function optionsOf(select: HTMLSelectElement): Choice[] {
  const ownBackground = getComputedStyle(select).backgroundColor;
  ownOptions = [...select.options].slice(0, MAX_CHOICES);
  return ownOptions.flatMap((option, index) => {
    const group = closest(option, "optgroup");
    const { display, color, backgroundColor } = getComputedStyle(option);
    if (display === "none" || group?.hidden) return [];
    const styled = backgroundColor !== "rgba(0, 0, 0, 0)" && backgroundColor !== ownBackground;
    return {
      label: option.label,
      value: String(index),
      group: group?.label ?? "",
      disabled: option.disabled || group?.disabled === true,
      color: styled ? color : "",
      background: styled ? backgroundColor : "",
    };
  });
}

function suggestionsOf(input: HTMLInputElement): Choice[] {
  const typed = input.value.toLowerCase();
  const matches = [...(input.list?.options ?? [])]
    .filter(({ value, label, disabled }) => value && !disabled && `${value}\n${label}`.toLowerCase().includes(typed))
    .slice(0, MAX_CHOICES);
  if (matches.length === 1 && matches[0]?.value === input.value) return [];
  return matches.map(({ value, label }) => {
    return { label: value, value, group: label === value ? "" : label, disabled: false, color: "", background: "" };
  });
}

function describe(control: Control, kind: string, value: string, choices: Choice[]): Widget {
  owner = control;
  const { x, y, width, height } = control.getBoundingClientRect();
  const { min = "", max = "", step = "" } = control instanceof HTMLInputElement ? control : {};
  return {
    kind,
    anchor: { x, y, width, height },
    label: control.ariaLabel ?? "",
    value,
    choices,
    min,
    max,
    step,
    required: control.required,
    locale: navigator.language,
    today: new Date(Date.now()).toLocaleDateString("sv"),
  };
}

/** Describes the popup that Chrome has open in this frame, if it has one. */
export function nativeWidget(): Widget | null {
  const control = openControl();
  if (control instanceof HTMLSelectElement) {
    return describe(control, "select", String(control.selectedIndex), optionsOf(control));
  }
  return control ? describe(control, control.type, control.value, []) : null;
}

/** Describes the datalist that a browser with a window would be showing. */
export function suggestions(): Widget | null {
  const field = suggesting;
  if (!(field instanceof HTMLInputElement) || field !== focusedElement() || field.readOnly) return null;
  const choices = /^(text|search|email|url|tel|number)$/.test(field.type) ? suggestionsOf(field) : [];
  return choices.length > 0 ? describe(field, "suggestions", "", choices) : null;
}

export function dismissWidget(): void {
  suggesting = null;
}

/** Begins to give the popup's control a value. */
export function choose(value: string): Keys {
  const control = owner;
  dismissWidget();
  if (!control?.isConnected) throw new Error("the field is no longer on the page");
  if (control instanceof HTMLInputElement) return chooseValue(control, value);
  const option = ownOptions[Number(value)];
  const index = option && control.contains(option) ? option.index : -1;
  const again = index < 0 ? [...control.options].findIndex(({ label }) => label === option?.label) : index;
  if (again < 0) throw new Error("that option is no longer in the list");
  return chooseOption(control, again);
}
