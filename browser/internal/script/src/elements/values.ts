// What a field holds, as a person reads it off the screen.

import { matches, propertyOf } from "../native.ts";
import { isFaint } from "./paint.ts";
import { labelsOf, roleOf } from "./roles.ts";
import { visibleText } from "./text.ts";
import { ancestry, elementsIn, referenced } from "./tree.ts";
import { isOpaque } from "./visibility.ts";
import { boxOf, isDropdown, isEditorFrame, isToggle, popupsOf, showsChoices } from "./widget.ts";

/** Whether a part of a dropdown's box shows what to do, and not what was chosen. */
function isPlaceholder(part: Element, field: Element): boolean {
  const marked = matches(part, "[data-placeholder]:not([data-placeholder=false])");
  if (marked && (part === field || propertyOf(part, "children").length < 2)) return true;
  if (part !== field && referenced(field, "aria-describedby").includes(part)) return true;
  // Some libraries show the choice in the same element, and tell the two apart by colour alone.
  return /placeholder/i.test(`${part.getAttribute("class")} ${propertyOf(part, "id")}`) && isFaint(part);
}

/** The placeholder that a field shows now, or would if it were empty. */
export function placeholderOf(field: Element): string {
  const declared = field.getAttribute("placeholder") ?? field.getAttribute("aria-placeholder");
  if (declared) return declared;
  if (field instanceof HTMLSelectElement) return field.options[0]?.value === "" ? field.options[0].label : "";
  if (!isDropdown(field)) {
    const marked = matches(field, "[data-placeholder]") ? field : field.querySelector("[data-placeholder]");
    return marked?.getAttribute("data-placeholder") ?? "";
  }
  const part = elementsIn(boxOf(field)).find((inner) => isPlaceholder(inner, field) && visibleText(inner));
  return part ? visibleText(part) : "";
}

/** The choices that a dropdown shows in its box. */
function shownChoices(field: Element): string[] {
  const box = boxOf(field);
  if (box === field && isPlaceholder(field, field)) return [];
  const others = new Set([...labelsOf(field), ...popupsOf(field)]);
  const isBeside = (part: Element): boolean =>
    others.has(part) ||
    matches(part, "label, legend, button, select, [aria-live], [role=progressbar]") ||
    (roleOf(part) === "listbox" && !showsChoices(part)) ||
    (part.ariaHidden === "true" && matches(part, "i, svg")) ||
    isPlaceholder(part, field);
  // What has no letter or digit is an arrow, or the cross that removes a choice.
  const lines = visibleText(box, isBeside).split("\n");
  return lines.map((line) => line.replace(/^[×✕✖] ?| ?[×✕✖▾▼⌄]$/g, "")).filter((line) => /[\p{L}\p{N}]/u.test(line));
}

function inputValues(input: HTMLInputElement): string[] {
  if (input.type === "password") return ["•".repeat(input.value.length)];
  if (input.files) return [...input.files].map(({ name }) => name);
  if (/^(checkbox|radio|submit|button|reset)$/.test(input.type)) return [];
  if (!isDropdown(input) || (input.value && isOpaque(input))) return [input.value];
  const shown = shownChoices(input);
  return shown.length > 0 ? shown : [input.value];
}

/** What a field holds: one value, or several where several can be chosen. */
export function valuesOf(field: Element): string[] {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label);
  if (field instanceof HTMLInputElement) return inputValues(field).filter(Boolean);
  if (field instanceof HTMLTextAreaElement) return [field.value].filter(Boolean);
  // biome-ignore lint/performance/useDomNodeTextContent: only this has the line breaks of another document
  if (isEditorFrame(field)) return [field.contentDocument?.body.innerText.trim() ?? ""].filter(Boolean);
  if (field.ariaValueNow !== null) return [field.ariaValueNow];
  if (isDropdown(field)) {
    const typed = field.querySelector<HTMLInputElement>("input:not([type=hidden], [aria-hidden=true])");
    return typed?.value && isOpaque(typed) ? [typed.value] : shownChoices(field);
  }
  if (roleOf(field) === "listbox")
    return [...field.querySelectorAll("[aria-selected=true]")].map((o) => visibleText(o));
  return /^(textbox|searchbox)$/.test(roleOf(field)) ? [visibleText(field)].filter(Boolean) : [];
}

export const fieldValue = (field: Element): string => valuesOf(field).join(", ");

/** Whether the element has a checked, pressed or selected state at all. */
export const isCheckable = (element: Element): boolean =>
  isToggle(element) ||
  /^(option|tab)$/.test(roleOf(element)) ||
  matches(element, "[aria-checked], [aria-pressed], [aria-selected]");

export function isChecked(element: Element): boolean {
  // A switch that is drawn beside its input may cancel the input's click, and keep only the attribute true.
  if (roleOf(element) === "switch" && element.ariaChecked !== null && !isOpaque(element)) {
    return element.ariaChecked === "true";
  }
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.checked && !element.indeterminate;
  }
  if (element instanceof HTMLOptionElement) return element.selected;
  return [element.ariaChecked, element.ariaPressed, element.ariaSelected].includes("true");
}

/** Whether a checkbox is neither checked nor clear, as "Select all" is over a list of which some are selected. */
export const isMixed = (element: Element): boolean =>
  element instanceof HTMLInputElement && element.indeterminate ? true : element.ariaChecked === "mixed";

export function isEnabled(element: Element): boolean {
  const disables = (at: Element): boolean => at.ariaDisabled === "true" || matches(at, "button:disabled");
  return !matches(element, ":disabled") && !ancestry(element).some(disables);
}

/** Whether a field holds text that typing would add to. What a dropdown shows as chosen is not that. */
export function holdsTypedText(field: Element): boolean {
  if (field instanceof HTMLInputElement) return field.value !== "" || field.validity.badInput;
  if (field instanceof HTMLTextAreaElement) return field.value !== "";
  return matches(field, ":read-write") && (field.textContent !== "" || field.querySelector("img") !== null);
}
