// Whether a person could see an element, were it scrolled to and uncovered.

import { matches } from "../native.ts";
import { memo } from "./memo.ts";
import { childrenOf, isRendered, isRoot, parentOf, rectOf, styleOf } from "./tree.ts";

/** Text for screen readers is put in a box of this size. */
const SPECK = 1;

/** What decides how much of an element can show. */
interface Confinement {
  /** The nearest box that clips it, or null for the viewport. */
  box: Element | null;
  /** Whether it stays in place when the page scrolls. */
  fixed: boolean;
}

const clips = memo((element: Element): boolean => {
  const { overflow, display } = styleOf(element);
  return overflow !== "visible" && display !== "inline" && display !== "contents" && !isRoot(element);
});

const isTransformed = ({ transform, translate }: CSSStyleDeclaration): boolean =>
  transform !== "none" || translate !== "none";

/** Whether even a fixed element is placed within this one. */
const holdsFixed = (style: CSSStyleDeclaration): boolean =>
  isTransformed(style) ||
  style.filter !== "none" ||
  /paint|layout|strict|content/.test(style.contain) ||
  style.willChange.includes("transform");

/** The element within which a positioned one is placed. It escapes the clipping of all that lies between. */
function containingBlock(element: Element, position: string): Element | null {
  if (matches(element, ":modal, :popover-open")) return null;
  for (let at = parentOf(element); at; at = parentOf(at)) {
    const style = styleOf(at);
    if (holdsFixed(style) || (position === "absolute" && style.position !== "static")) return at;
  }
  return null;
}

const isPositioned = (element: Element): boolean => /^(absolute|fixed)$/.test(styleOf(element).position);

const confinementOf = memo((element: Element): Confinement => {
  const { position } = styleOf(element);
  const parent =
    position === "absolute" || position === "fixed" ? containingBlock(element, position) : parentOf(element);
  if (!parent) return { box: null, fixed: position === "fixed" };
  return clips(parent) ? { box: parent, fixed: false } : confinementOf(parent);
});

/** The nearest element within what confines this one that has been moved from its place, as a drawer or a slide is. */
const movedAround = memo((element: Element): Element | null => {
  if (isPositioned(element) || isTransformed(styleOf(element))) return element;
  const parent = parentOf(element);
  return parent && !clips(parent) ? movedAround(parent) : null;
});

const AXES = [
  { start: "left", end: "right", overflow: "overflowX", client: "clientWidth", scroll: "scrollWidth" },
  { start: "top", end: "bottom", overflow: "overflowY", client: "clientHeight", scroll: "scrollHeight" },
] as const;
type Axis = (typeof AXES)[number];
type Span = [start: number, end: number];

const isOutside = (element: Element, axis: Axis, [start, end]: Span): boolean =>
  rectOf(element)[axis.end] <= start || rectOf(element)[axis.start] >= end;

const viewport = memo(() => {
  const roots = [document.documentElement, document.body ?? document.documentElement].map(styleOf);
  return {
    width: innerWidth,
    height: innerHeight,
    left: scrollX,
    top: scrollY,
    clipsSides: roots.some(({ overflowX }) => /hidden|clip/.test(overflowX)),
    backward: roots.some(({ direction, writingMode }) => direction === "rtl" || writingMode === "vertical-rl"),
  };
});

/** Whether an element lies beyond the stretch that scrolling the page can bring into view. */
function isOutsidePage(element: Element, axis: Axis, fixed: boolean): boolean {
  const { width, height, left, top, clipsSides, backward } = viewport();
  if (axis.start === "top") return isOutside(element, axis, fixed ? [0, height] : [-top, Number.POSITIVE_INFINITY]);
  if (!isOutside(element, axis, [0, width])) return false;
  if (fixed || (clipsSides && movedAround(element))) return true;
  return isOutside(
    element,
    axis,
    backward ? [Number.NEGATIVE_INFINITY, width - left] : [-left, Number.POSITIVE_INFINITY],
  );
}

function isOutsideBox(element: Element, axis: Axis, box: Element): boolean {
  const overflow = styleOf(box)[axis.overflow];
  const [start, end] = [rectOf(box)[axis.start], rectOf(box)[axis.end]];
  if (overflow === "visible" || !isOutside(element, axis, [start, end])) return false;
  const moved = movedAround(element);
  // A box with no scroll bars may still be scrolled by a script, and a tall page may be moved in place of scrolling.
  const putAway = moved !== null && (axis.start === "left" || isOutside(moved, axis, [start, end]));
  if (/hidden|clip/.test(overflow) && putAway) return true;
  const slack = box[axis.scroll] - box[axis.client];
  return !moved || axis.start === "left" ? isOutside(element, axis, [start - slack, end + slack]) : false;
}

const isCollapsed = (box: Element): boolean =>
  AXES.some(
    (axis) => styleOf(box)[axis.overflow] !== "visible" && rectOf(box)[axis.end] - rectOf(box)[axis.start] <= SPECK,
  );

/** Whether no scrolling brings the element into view: it is in a closed drawer, a collapsed panel or the like. */
export const isOutOfReach = memo((element: Element): boolean => {
  const parent = parentOf(element);
  if (parent && styleOf(element).display === "contents") return isOutOfReach(parent) || hidesOwnContent(parent);
  const { box, fixed } = confinementOf(element);
  if (!box) return !isRoot(element) && AXES.some((axis) => isOutsidePage(element, axis, fixed));
  return isCollapsed(box) || AXES.some((axis) => isOutsideBox(element, axis, box)) || isOutOfReach(box);
});

/** Whether the element is collapsed, so that the text directly in it does not show. */
export const hidesOwnContent = (element: Element): boolean => clips(element) && isCollapsed(element);

/** Whether the element or an ancestor is cut down to nothing, as what is meant for screen readers is. */
export const isCutAway = memo((element: Element): boolean => {
  const { clip, clipPath, position } = styleOf(element);
  const cut = /^rect\(([01]px,? ?){4}\)$/.test(clip) && (position === "absolute" || position === "fixed");
  const parent = parentOf(element);
  return cut || /^inset\((50|100)%\)$/.test(clipPath) || (parent !== null && isCutAway(parent));
});

/** Whether the element or an ancestor lets everything through. It may still take clicks, or show under the pointer. */
export const isTransparent = memo((element: Element): boolean => {
  const parent = parentOf(element);
  return styleOf(element).opacity === "0" || (parent !== null && isTransparent(parent));
});

/** Whether the element has a place where a person could see or click it, were it scrolled to and uncovered. */
export const isVisible = memo((element: Element): boolean => {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = rectOf(element);
  // The box of a straight line leaves out its stroke.
  const isFlat = (width === 0 || height === 0) && !(element instanceof SVGGeometryElement);
  if (isFlat || (width <= SPECK && height <= SPECK)) return false;
  if (isTransparent(element) && styleOf(element).pointerEvents === "none") return false;
  return !isCutAway(element) && !isOutOfReach(element);
});

/** Whether the element itself is to be seen. */
export const isOpaque = (element: Element): boolean => isVisible(element) && !isTransparent(element);

/** Whether anything in the element is to be seen. A dialog's own box is often empty, around a panel that is fixed. */
export function showsContent(element: Element): boolean {
  const shows = (child: Node): boolean => child instanceof Element && (isOpaque(child) || showsContent(child));
  return isRendered(element) && childrenOf(element).some(shows);
}
