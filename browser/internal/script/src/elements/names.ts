// All the words by which a step may name an element.

import { hasLetter } from "../letters.ts";
import { matches, propertyOf } from "../native.ts";
import { memo } from "./memo.ts";
import {
  accessibleName,
  isControl,
  isField,
  labelOf,
  labelsOf,
  MAX_GUESSED_LABEL,
  nameOf,
  roleOf,
  textBeside,
} from "./roles.ts";
import { isInline, visibleText } from "./text.ts";
import { ancestry, childrenOf, contains, elementsIn, parentOf, referenced, selected } from "./tree.ts";
import { fieldValue, placeholderOf } from "./values.ts";
import { boxOf, isDropdown, isEditorFrame, isToggle, standInOf, takesValue, wrappersOf } from "./widget.ts";

/** The attributes in which pages and tooltip scripts keep a tooltip. */
export const TOOLTIP = /^(title|data-.*(title|tooltip|tip|tippy-content)|data-tooltip-content)$/;

/** Labels whose `for` names something that HTML does not let them label, such as a div with a role. */
const looseLabels = memo(() =>
  Map.groupBy(
    selected("label[for]").filter((label) => label instanceof HTMLLabelElement && !label.control),
    (label) => referenced(label, "for")[0],
  ),
);

/** The hidden fields that a widget stands in for. Each is inside it, or next to it or to a wrapper. */
function replacedBy(widget: Element): Element[] {
  const beside = ancestry(widget).flatMap((at) =>
    [at.previousElementSibling ?? [], at.nextElementSibling ?? []].flat(),
  );
  return [...elementsIn(widget), ...beside].filter((other) => standInOf(other) === widget);
}

/** The words of the labels that the markup ties to an element. */
function labelTexts(element: Element): string[] {
  const labels = [
    ...labelsOf(element),
    ...(looseLabels().get(element) ?? []),
    ...referenced(element, "aria-labelledby"),
  ];
  const others = labels.filter((label) => !contains(element, label));
  return others.flatMap((label) => {
    const text = visibleText(label, contains(boxOf(element), label) ? element : boxOf(element));
    // A label may go on with a description.
    return [text, ...text.split("\n").slice(0, 1)];
  });
}

/** The names of a field that its markup states. */
export function statedNames(field: Element): string[] {
  const hidden = replacedBy(field).flatMap((twin) => [...labelTexts(twin), twin.ariaLabel ?? ""]);
  // A group or a custom element that holds only this field lends it its label.
  const wrappers = wrappersOf(field).filter((at) => roleOf(at) === "group" || isDropdown(at) || !roleOf(at));
  const lent = wrappers.flatMap((at) => [...labelTexts(at), at.ariaLabel ?? ""]);
  const inner = isEditorFrame(field) ? (field.contentDocument?.body.ariaLabel ?? "") : "";
  return [accessibleName(field), inner, ...labelTexts(field), ...hidden, ...lent, placeholderOf(field)];
}

/** The text that comes before a field in a wrapper of its own, past such things as an editor's toolbar. */
function headingOf(field: Element): string {
  const isCaption = (node: Node): node is Element =>
    node instanceof Element &&
    (node instanceof HTMLLabelElement ? !node.control : !node.querySelector("button, input, select, a")) &&
    !isControl(node) &&
    !contains(node, field) &&
    visibleText(node) !== "";
  const isEditor = isEditorFrame(field) || (field instanceof HTMLElement && field.isContentEditable);
  for (const at of isEditor ? ancestry(parentOf(field)).slice(0, EDITOR_DEPTH) : wrappersOf(field)) {
    const children = childrenOf(at);
    const before = children.slice(
      0,
      children.findIndex((child) => child instanceof Element && contains(child, field)),
    );
    const caption = before.slice(-NEIGHBOURS).findLast(isCaption);
    if (caption && !contains(boxOf(field), caption)) return visibleText(caption);
  }
  return "";
}

/** How deep within its container an editor keeps the place to write. */
const EDITOR_DEPTH = 4;
/** How many nodes before a field its label may stand, counting the spaces between them. */
const NEIGHBOURS = 4;

/** The words that a person would take for a field's label, although no label is tied to it. */
export function guessedNames(field: Element): string[] {
  const saysItself = (isToggle(field) || field.hasAttribute("aria-pressed")) && accessibleName(field) !== "";
  if (saysItself || labelTexts(field).some(Boolean)) return [];
  const beside = isToggle(field)
    ? [textBeside(field, true) || textBeside(field, false)]
    : [textBeside(boxOf(field), false)];
  return [labelOf(field), ...beside, headingOf(field)].filter((name) => name.length <= MAX_GUESSED_LABEL);
}

export function tooltipsOf(element: Element): string[] {
  const tooltips = [...propertyOf(element, "attributes")]
    .filter(({ name }) => TOOLTIP.test(name))
    .map(({ value }) => value);
  const title = element instanceof SVGElement ? element.querySelector(":scope > title") : null;
  return title ? [...tooltips, title.textContent ?? ""] : tooltips;
}

/** What a dropdown without a label is known by: "Pick a fruit", or the fruit. */
export const shownName = (field: Element): string => (isDropdown(field) ? fieldValue(field) : "");

/** Whether an element has text of its own, or runs that of several inline children together. */
export function hasOwnText(element: Element): boolean {
  const children = childrenOf(element);
  if (children.some((child) => child instanceof Text && child.data.trim())) return true;
  // A slot has no box, so its text counts as its parent's.
  if (children.some((child) => child instanceof HTMLSlotElement && hasOwnText(child))) return true;
  const says = (child: Node): child is Element => child instanceof Element && child.textContent.trim() !== "";
  const standsApart = (child: Node): boolean => says(child) && (!isInline(child) || isControl(child));
  return !children.some(standsApart) && children.filter(says).length > 1;
}

/** The stretches of an element's text between its controls, without badges that have no letters. */
export function ownPhrases(element: Element): string[] {
  const parts = childrenOf(element).map((child) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data.replaceAll("\n", " ") : "";
    if (matches(child, "a, button, select, input, br") || !isInline(child)) return "\n";
    return hasLetter(child.textContent ?? "") ? visibleText(child).replaceAll("\n", " ") : "";
  });
  return parts.join("").split("\n");
}

/** The names of an element that is no field: what it says, and what it is called. */
export function plainNames(element: Element, byName: boolean): string[] {
  const control = isControl(element);
  const names = !isField(element) && (control || hasOwnText(element)) ? [visibleText(element)] : [];
  if (control || byName || matches(element, "[aria-label], img[alt], [title]")) {
    names.push(accessibleName(element) || (takesValue(element) ? "" : nameOf(element)));
  }
  return names;
}
