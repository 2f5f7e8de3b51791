// The shapes of a diagram: a node is known by its label, a port by its node, and a wire by what it joins.

import { matches } from "../../native.ts";
import { pointAlong } from "../geometry.ts";
import { memo } from "../memo.ts";
import { ancestry, parentOf, rectOf, renderedElements, styleOf } from "../tree.ts";
import { tidy } from "../words.ts";
import { isIconSized, isLarge } from "./looks.ts";
import { gapBetween, middleOf, textRect, textsIn, wordsOf } from "./near.ts";

/** Shapes that differ less than this in area are layers of one node, such as its body and the area that takes clicks. */
const SAME_NODE = 2;
/** A group with more pieces of text than this holds several nodes. */
const MAX_NODE_TEXTS = 4;

/** A shape that takes up this share of its diagram's width or height spans it. */
const SPANS = 0.9;
/** This many lines that span a diagram are its grid. */
const MIN_GRID_LINES = 6;

const outermostSvg = (element: Element): Element | undefined =>
  ancestry(element).findLast((at) => at instanceof SVGSVGElement);

const spans = (shape: Element, svg: Element, side: "width" | "height"): boolean =>
  rectOf(shape)[side] >= rectOf(svg)[side] * SPANS;

/** The lines of a group that run right across its diagram, if they are so many as to be a grid. */
const gridLinesIn = memo((group: Element): Set<Element> => {
  const svg = outermostSvg(group) ?? group;
  const runsAcross = (line: Element): boolean =>
    Math.min(rectOf(line).width, rectOf(line).height) <= 1 && (spans(line, svg, "width") || spans(line, svg, "height"));
  const lines = [...group.children].filter(runsAcross);
  return new Set(lines.length >= MIN_GRID_LINES ? lines : []);
});

/** Whether an element is what a diagram is drawn on: its background or its grid. A point on it is an empty one. */
function isPaper(element: Element, svg: Element): boolean {
  const fills = matches(element, "rect") && spans(element, svg, "width") && spans(element, svg, "height");
  return isLarge(svg) && !statedName(element) && (fills || gridLinesIn(parentOf(element) ?? svg).has(element));
}

/** Whether an element is drawn as a part of a diagram, and not of an icon. */
export const isShape = memo((element: Element): boolean => {
  const drawn =
    element instanceof SVGGeometryElement || element instanceof SVGImageElement || element instanceof SVGUseElement;
  const svg = drawn ? element.ownerSVGElement : null;
  // Editors that draw their nodes in HTML give each wire a small picture of its own, which it overflows.
  return svg !== null && (!isIconSized(svg) || !isIconSized(element)) && !isPaper(element, svg);
});

const isWire = (shape: Element): shape is SVGGeometryElement =>
  matches(shape, "line") ||
  (matches(shape, "path, polyline") && /^none$|, 0\)$/.test(styleOf(shape).fill) && !isClosed(shape));

const isClosed = (shape: Element): boolean => /z\s*$/i.test(shape.getAttribute("d") ?? "");

const areaOf = (element: Element): number => rectOf(element).width * rectOf(element).height;

const bodiesIn = memo((root: Element) => renderedElements(root).filter((part) => isShape(part) && !isWire(part)));

function surrounds(shape: Element, text: Text): boolean {
  const { left, right, top, bottom, height } = rectOf(shape);
  const { x, y } = middleOf(textRect(text));
  return left <= x && x <= right && top <= y && y <= bottom && height * SAME_NODE > textRect(text).height;
}

/** The first text on each shape of a diagram. A text is on the smallest shapes around it. */
const labelsIn = memo((svg: Element): Map<Element, string> => {
  const labels = new Map<Element, string>();
  for (const text of textsIn(svg)) {
    const around = bodiesIn(svg).filter((shape) => surrounds(shape, text));
    const smallest = Math.min(...around.map(areaOf));
    for (const shape of around) {
      const fillsDiagram = areaOf(shape) * SAME_NODE > areaOf(svg);
      if (areaOf(shape) <= smallest * SAME_NODE && !fillsDiagram && !labels.has(shape))
        labels.set(shape, wordsOf(text));
    }
  }
  return labels;
});

export const statedName = (element: Element): string =>
  tidy(element.ariaLabel ?? element.querySelector(":scope > title")?.textContent ?? "");

/** The group that holds a shape together with its label. */
export const nodeAround = memo((shape: Element): Element | undefined => {
  const groups = ancestry(parentOf(shape)).filter((at) => matches(at, "svg g, svg a"));
  const group = groups.find((at) => statedName(at) || textsIn(at).length > 0);
  if (!group || textsIn(group).length > MAX_NODE_TEXTS) return undefined;
  // A layer of a small diagram has few texts too, but they are on shapes that lie apart.
  const labels = labelsIn(outermostSvg(shape) ?? group);
  const labelled = bodiesIn(group).filter((body) => labels.has(body));
  const [first] = labelled;
  return first && labelled.some((body) => gapBetween(rectOf(body), rectOf(first)) > 0) ? undefined : group;
});

export function nodeLabelOf(shape: Element): string {
  const node = nodeAround(shape);
  return node ? statedName(node) || wordsOf(textsIn(node)[0]) : "";
}

/** The label of a shape that is the body of a node. A port or a wire has none, unless its markup names it. */
export const shapeLabelOf = memo((shape: Element): string => {
  const own = statedName(shape) || labelsIn(outermostSvg(shape) ?? shape).get(shape);
  if (own || isWire(shape)) return own ?? "";
  const node = nodeAround(shape);
  const isBody = node && bodiesIn(node).every((other) => areaOf(other) <= areaOf(shape) * SAME_NODE);
  return isBody ? nodeLabelOf(shape) : "";
});

/** The nodes of the diagram that a shape is in, with their boxes. They may be HTML beside the picture. */
const nodesAround = memo((svg: Element): { label: string; box: DOMRect }[] => {
  const labelled = [...labelsIn(svg)].map(([shape, label]) => ({ label, box: rectOf(shape) }));
  if (labelled.length > 0) return labelled;
  const diagram = ancestry(svg).find((at) => textsIn(at).length > 0);
  const nodes = Map.groupBy(diagram ? textsIn(diagram) : [], (text) => {
    const around = ancestry(parentOf(text));
    const inside = around.slice(0, around.indexOf(diagram as Element));
    return inside.find((at) => styleOf(at).position === "absolute") ?? text;
  });
  return [...nodes].map(([node, [text]]) => ({
    label: wordsOf(text),
    box: node instanceof Text ? textRect(node) : rectOf(node),
  }));
});

/** The nearest node to a port, or the two that a wire joins. */
export function nodesNear(shape: Element): string {
  const nodes = nodesAround(outermostSvg(shape) ?? shape);
  const nearest = (box: DOMRect): string => {
    const gaps = nodes.map((node) => gapBetween(node.box, box));
    return nodes[gaps.indexOf(Math.min(...gaps))]?.label ?? "";
  };
  if (nodes.length === 0 || !isWire(shape)) return nearest(rectOf(shape));
  const ends = [0, 1].map((share) => pointAlong(shape, share));
  return ends.map(({ x, y }) => nearest(new DOMRect(x, y))).join(" → ");
}
