// What tells one element from another when it has no name: its icon, its colour, its value and its markup.

import { matches, propertyOf } from "../../native.ts";
import { memo } from "../memo.ts";
import { borderedSides, hasBackground, hasShadow } from "../paint.ts";
import { isControl, isField, testIdOf } from "../roles.ts";
import { visibleText } from "../text.ts";
import { rectOf, renderedElements, selected, styleOf } from "../tree.ts";
import { fieldValue } from "../values.ts";
import { isToggle } from "../widget.ts";
import { excerpt, fingerprint, steadier } from "./steady.ts";

/** In pixels. A larger picture is a diagram or a photo, whose points differ in meaning. */
const LARGEST_ICON = 64;
/** An area without words that takes up this part of the screen or more is background, however it is painted. */
const BACKGROUND_SHARE = 1 / 16;
/** A longer attribute or value is data, not a name. */
const MAX_MARK = 60;
const MAX_VALUE = 200;
/** An element with more parts than this is no icon. */
const MAX_ICON_PARTS = 40;

export const isIconSized = (element: Element): boolean =>
  Math.max(rectOf(element).width, rectOf(element).height) <= LARGEST_ICON;

export function isLarge(element: Element): boolean {
  const { width, height } = rectOf(element);
  return width * height >= innerWidth * innerHeight * BACKGROUND_SHARE;
}

export const isPainted = (element: Element): boolean =>
  hasBackground(element) ||
  borderedSides(element) > 0 ||
  hasShadow(element) ||
  styleOf(element).backgroundImage !== "none";

/** Its tag and a telling attribute. Recordings store this, so its answers must stay as they are. */
export const hintOf = memo((element: Element): string => {
  // An icon tells what a button does. It says nothing of a region that happens to hold it.
  const inside = (css: string): Element | null => (isControl(element) ? element.querySelector(css) : null);
  const icon = inside("svg, i, img") ?? element;
  const iconClass = [...icon.classList].findLast((name) => /icon|^(fa|bi|mdi|lucide|tc-image)-/i.test(name));
  const link = element instanceof HTMLAnchorElement && element.href ? element.pathname.replace(/\d+/g, "*") : null;
  const sprite = inside("use")?.getAttribute("href")?.replace(/.*#/, "#");
  const source = icon.getAttribute("src")?.replace(/.*\/|[.?].*/g, "");
  const telling = element.getAttribute("name") ?? sprite ?? iconClass ?? link ?? source ?? "";
  return `${element.localName} ${telling.slice(0, MAX_MARK)}`.trim();
});

/** A picture's file name without its folder and the build's hash, or the content of one that is inline. */
const pictureName = (url: string): string =>
  url.includes("data:") ? url : url.replace(/[?#].*|.*\//g, "").replace(/\..*/, "");

function drawingOf(part: Element): string[] {
  if (part instanceof SVGUseElement) return [part.href.baseVal.replace(/.*#/, "")];
  if (part instanceof SVGGeometryElement) {
    return [
      part.localName,
      ...["d", "points", "x", "y", "cx", "cy", "r", "x1", "y1"].flatMap((name) => part.getAttribute(name) ?? []),
    ];
  }
  if (part instanceof HTMLImageElement) return [pictureName(part.getAttribute("src") ?? "")];
  if (part instanceof SVGElement) return [];
  return [styleOf(part), getComputedStyle(part, "::before"), getComputedStyle(part, "::after")].flatMap((style) => [
    ...(/^".+"/.test(style.content) && style.content !== '" "' ? [style.content] : []),
    ...[style.backgroundImage, style.maskImage].filter((image) => image.startsWith("url(")).map(pictureName),
  ]);
}

/** A fingerprint of the shape that is drawn on an element, whatever its size and colour, or nothing. */
export const iconOf = memo((element: Element): string => {
  if (
    isField(element) ||
    (element instanceof SVGElement && !(element instanceof SVGSVGElement && isIconSized(element)))
  ) {
    return "";
  }
  const parts = renderedElements(element);
  if (parts.length > MAX_ICON_PARTS || (!isControl(element) && !isIconSized(element))) return "";
  const drawing = parts.flatMap(drawingOf).join();
  return drawing && fingerprint(drawing);
});

function hex(color: string): string {
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1);
  return channels ? `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}` : color;
}

/** The colour that an element is filled with: that of its innermost painted part, as in a swatch with a ring. */
export const colorOf = memo((element: Element): string => {
  if (element instanceof SVGGeometryElement) {
    const { fill, stroke } = styleOf(element);
    return hex(fill === "none" ? stroke : fill).replace(/^(none|url.*)$/, "");
  }
  const painted = renderedElements(element).slice(0, MAX_ICON_PARTS).findLast(hasBackground);
  return painted ? hex(styleOf(painted).backgroundColor) : "";
});

/** What a field holds, or what a radio button, a checkbox or a button stands for. */
export const heldValueOf = memo((element: Element): string => {
  const field = (element instanceof HTMLLabelElement && element.control) || element;
  if (matches(field, "[type=password]")) return "";
  const declared = field.getAttribute("value") ?? "";
  const value = isToggle(field) || !isField(field) ? declared.replace(/^on$/, "") : excerpt(fieldValue(field));
  return value.length <= MAX_VALUE && steadier(value) !== "*" ? value : "";
});

const STATE =
  /activ|select|hover|focus|current|open|check|disabl|enabl|press|expand|collaps|drag|highlight|state|dirty|touched|valid|pristine/i;
const DATE_OR_TIME = /^\d{4}-\d\d-\d\d(T[\d:]+)?$|^\d\d?:\d\d(:\d\d)?$/;
const MARKED_BY = /^(id|name|type|href|for|data-.*)$/;

/** A number in markup is mostly a place in a list, or generated. */
const isLasting = (text: string): boolean =>
  text !== "" && text.length <= MAX_MARK && !STATE.test(text) && (!/\d|^[:_«]/.test(text) || DATE_OR_TIME.test(text));

const classesOf = (element: Element): string[] => [...element.classList].filter(isLasting);

/** The classes and attributes that say what an element is, and not where or in which state. */
export const marksOf = memo((element: Element): string[] => {
  const attributes = [...propertyOf(element, "attributes")]
    .filter(({ name, value }) => MARKED_BY.test(name) && !STATE.test(name) && isLasting(value))
    .map(({ name, value }) => `${name}=${value}`);
  const testId = testIdOf(element) ? [`test_id=${testIdOf(element)}`] : [];
  const empty = isField(element) && !isToggle(element) && !fieldValue(element) ? ["empty"] : [];
  return [...testId, ...attributes, ...classesOf(element).map((name) => `.${name}`), ...empty];
});

/** The class that says most of an element: the one that the fewest others have. */
export function tellingClassOf(element: Element): string {
  const counted = classesOf(element).map((name) => ({ name, count: selected(`.${CSS.escape(name)}`).length }));
  return counted.sort((a, b) => a.count - b.count)[0]?.name ?? "";
}

/** Whether an element shows no words. */
export const isBlank = (element: Element): boolean => visibleText(element) === "";
