// Which element a press at a point is a press on. It is the smallest thing that a person would name.

import { matches, propertyOf } from "../../native.ts";
import { hasOwnText } from "../names.ts";
import { isControl, isField, nameOf, roleOf, testIdOf } from "../roles.ts";
import { isCell } from "../table.ts";
import { isEmphasis, isInline, visibleText } from "../text.ts";
import { ancestry, isRoot, parentOf, renderedElements, styleOf } from "../tree.ts";
import { boxOf, isDropdown } from "../widget.ts";
import { iconOf, isBlank, isIconSized, isLarge, isPainted } from "./looks.ts";
import { isRegion, panelTitle } from "./rows.ts";
import { isShape } from "./shapes.ts";
import { nameAs, PANEL, SHAPE, TEXT } from "./target.ts";

/** The kinds are those of browser.Identity. */
export type Kind = "control" | "text" | "feature" | "background";

export interface Picked {
  element: Element;
  role: string;
  kind: Kind;
}

/** This many blank siblings are slots or steps, even if nothing is drawn on them. */
const MIN_SLOTS = 3;

/** Whether a control does the same wherever it is pressed. Others may hold icons that do something else. */
export function isWhole(element: Element): boolean {
  if (element instanceof HTMLLabelElement) return element.control !== null;
  if (matches(element, "button, a[href], summary, input, select, textarea")) return true;
  const role = roleOf(element);
  if (role === "button" || role === "link")
    return !visibleText(element).includes("\n") && !(element instanceof SVGElement);
  return isField(element) && role !== "listbox" && role !== "combobox";
}

const asControl = (element: Element): Picked => ({ element, role: roleOf(element), kind: "control" });

/** The element whose words these are: of several boxes of one kind around the same words, the innermost. */
function asText(element: Element): Picked {
  const same = (inner: Element): boolean =>
    inner.localName === element.localName && nameAs(TEXT, inner) === nameAs(TEXT, element);
  return { element: renderedElements(element).findLast(same) ?? element, role: TEXT, kind: "text" };
}

/** Whether something without words is a thing of its own: an icon, a swatch, a track or a slot. */
function isFeature(element: Element): boolean {
  if (matches(element, "img, canvas, video, svg") || isCell(element) || iconOf(element)) return true;
  const parent = parentOf(element);
  const invites = parent !== null && styleOf(parent).cursor !== styleOf(element).cursor;
  const isSlot = (other: Element): boolean =>
    propertyOf(other, "className") === propertyOf(element, "className") && isBlank(other);
  const slots = [...(parent ? propertyOf(parent, "children") : [])].filter(isSlot).length;
  return !isLarge(element) && (isPainted(element) || invites || slots >= MIN_SLOTS || isIconSized(element));
}

/** What a point on nothing stands for: the nearest thing around it that can be named, such as an editor or a column. */
function nameableAround(blank: Element): Picked {
  const isNameable = (at: Element): boolean => Boolean(isControl(at) || roleOf(at) || testIdOf(at) || panelTitle(at));
  const known = ancestry(blank).find(isNameable);
  if (!known || isRegion(known)) return { element: blank, role: roleOf(blank), kind: "background" };
  const kind = isControl(known) ? "control" : "background";
  if (isControl(known) && (roleOf(known) || !panelTitle(known))) return asControl(known);
  return panelTitle(known) ? outermostPanel(known, kind) : { element: known, role: roleOf(known), kind };
}

function outermostPanel(panel: Element, kind: Kind): Picked {
  const element = ancestry(panel).findLast((at) => panelTitle(at) === panelTitle(panel)) ?? panel;
  return { element, role: PANEL, kind };
}

/** The element that is hit, but for the strokes of an icon and the stressed words of a sentence. */
function partAt(hit: Element): Element {
  const isStroke = (at: Element): boolean =>
    at instanceof SVGElement && at.ownerSVGElement !== null && !matches(at, "text");
  return ancestry(hit).find((at) => !isStroke(at) && !(isInline(at) && isEmphasis(at))) ?? hit;
}

/** The field that a point on the box of a dropdown is meant for. */
function dropdownAt(hit: Element): Element | undefined {
  const stated = ancestry(hit).find(isControl);
  return stated && isDropdown(stated) && boxOf(stated) === stated ? stated : undefined;
}

export function pick(hit: Element): Picked {
  if (isRoot(hit)) return { element: hit, role: "", kind: "background" };
  const around = ancestry(hit);
  const control = around.find((at) => isControl(at) || isWhole(at));
  // A pointer cursor within a button only repeats what the button says.
  const whole = control && !roleOf(control) ? around.find(isWhole) : control;
  if (whole && isWhole(whole) && !(matches(whole, "[contenteditable]") && whole !== control && isBlank(hit))) {
    return asControl(whole);
  }
  if (isShape(hit)) return { element: hit, role: SHAPE, kind: "feature" };
  const part = partAt(hit);
  if (part === control && !(part instanceof SVGElement))
    return matches(part, "canvas") ? asControl(part) : nameableAround(part);
  if (isBlank(part) || part instanceof SVGSVGElement) {
    const isOwn =
      isFeature(part) && (!control || !roleOf(control) || isIconSized(part) || part instanceof SVGSVGElement);
    if (!isOwn) return nameableAround(part);
    return { element: part, role: roleOf(part), kind: control ? "control" : "feature" };
  }
  const isOnlyText = control && !(control instanceof SVGElement) && visibleText(control) === visibleText(part);
  if (control && (isOnlyText || dropdownAt(hit))) return asControl(control);
  if (!hasOwnText(part) && !nameOf(part)) return nameableAround(part);
  return { ...asText(part), kind: control ? "control" : "text" };
}

/** The field or the paragraph that holds a piece of text. */
export function pickWords(node: Node): Picked | undefined {
  const around = ancestry(node instanceof Element ? node : parentOf(node));
  const field = around.find((at) => isField(at) && matches(at, ":read-write, input, textarea"));
  const block = around.find((at) => !isInline(at));
  if (field) return asControl(field);
  return block && !isBlank(block) ? asText(block) : undefined;
}

/** The box that a turn of the wheel would scroll, or else the page. */
export function pickScroller(hit: Element): Picked {
  const scrolls = (at: Element): boolean =>
    (at.scrollHeight > at.clientHeight && /auto|scroll/.test(styleOf(at).overflowY)) ||
    (at.scrollWidth > at.clientWidth && /auto|scroll/.test(styleOf(at).overflowX));
  const element = ancestry(hit).find(scrolls);
  if (element) return { element, role: roleOf(element), kind: "feature" };
  return { element: document.scrollingElement ?? document.documentElement, role: "", kind: "background" };
}
