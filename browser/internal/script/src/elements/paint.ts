// How an element is painted: the signs by which a person tells a card, a field's box or a placeholder.

import { ancestry, styleOf } from "./tree.ts";

const isClear = (color: string): boolean => /^rgba\(.*, 0\)$|\/ 0\)$/.test(color);

/** How many of its four sides have a line. */
export function borderedSides(element: Element): number {
  const style = styleOf(element);
  const drawn = (side: string): boolean =>
    style.getPropertyValue(`border-${side}-width`) !== "0px" &&
    !isClear(style.getPropertyValue(`border-${side}-color`));
  return ["top", "right", "bottom", "left"].filter(drawn).length;
}

/** Style frameworks leave shadows of no size on elements that have none. */
export const hasShadow = (element: Element): boolean => /[1-9][\d.]*px/.test(styleOf(element).boxShadow);

export const hasBackground = (element: Element): boolean => !isClear(styleOf(element).backgroundColor);

/** Text with less contrast than WCAG asks for is meant to recede. */
const READABLE_CONTRAST = 4.5;

let pixel: OffscreenCanvasRenderingContext2D | null = null;

/** Paints a colour over the last, and returns the relative luminance. The canvas reads every colour syntax. */
function paint(color: string, opacity: number): number {
  pixel ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return 0;
  Object.assign(pixel, { fillStyle: color, globalAlpha: opacity });
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = [...pixel.getImageData(0, 0, 1, 1).data].map((part) => (part / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Whether the element's text is greyed. */
export function isFaint(element: Element): boolean {
  let behind = paint("white", 1);
  for (const at of [document.documentElement, document.body, ...ancestry(element).reverse()]) {
    behind = paint(styleOf(at).backgroundColor, 1);
  }
  const text = paint(styleOf(element).color, Number(styleOf(element).opacity));
  return (Math.max(text, behind) + 0.05) / (Math.min(text, behind) + 0.05) < READABLE_CONTRAST;
}
