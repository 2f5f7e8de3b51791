// Places in text, by the words on either side of them, and the points at which a press puts the caret there.

import type { Point } from "../geometry.ts";
import { isInline } from "../text.ts";
import { agent, childrenOf, contains, isRendered, styleOf } from "../tree.ts";

/** The fields are those of browser.Caret. */
export interface Caret {
  before?: string;
  after?: string;
  edge?: "start" | "end";
}

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** How many characters on each side of the caret Go is given to choose from. */
const MAX_SIDE = 50_000;
/** In pixels: less than the height of any line. */
const LINE_STEP = 4;

const isTextField = (element: Element): element is TextField =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && /^(text|search|url|tel|email|number)$/.test(element.type));

const positionAt = ({ x, y }: Point): CaretPosition | null =>
  document.caretPositionFromPoint(x, y, { shadowRoots: agent.allRoots().filter((root) => root instanceof ShadowRoot) });

/** The text of an element as the caret moves through it, and where in it each node starts. */
interface Flow {
  text: string;
  pieces: { node: Text | HTMLBRElement; start: number }[];
}

function flowOf(root: Element): Flow {
  const flow: Flow = { text: "", pieces: [] };
  let lineEnded = false;
  const add = (node: Text | HTMLBRElement, text: string): void => {
    if (lineEnded && flow.pieces.length > 0) flow.text += "\n";
    flow.pieces.push({ node, start: flow.text.length });
    flow.text += text;
    lineEnded = node instanceof HTMLBRElement;
  };
  const visit = (element: Element): void => {
    const keepsLines = styleOf(element).whiteSpaceCollapse !== "collapse";
    for (const child of childrenOf(element)) {
      if (child instanceof HTMLBRElement) add(child, "");
      else if (child instanceof Text && (keepsLines || !lineEnded || child.data.trim())) {
        add(child, child.data.replace(keepsLines ? /\u00a0/g : /\s/g, " "));
      } else if (child instanceof Element && isRendered(child)) {
        lineEnded ||= !isInline(child);
        visit(child);
        lineEnded ||= !isInline(child);
      }
    }
  };
  lineEnded = true;
  visit(root);
  return flow;
}

function offsetIn({ text, pieces }: Flow, { offsetNode, offset }: CaretPosition): number {
  const own = pieces.find(({ node }) => node === offsetNode);
  if (own) return own.start + offset;
  const caret = new Range();
  caret.setStart(offsetNode, offset);
  const inside = pieces.filter(({ node }) => offsetNode.contains(node));
  const next = inside.find(({ node }) => caret.comparePoint(node, 0) >= 0);
  const last = inside.at(-1);
  if (next || !last) return next?.start ?? text.length;
  return last.start + (last.node instanceof Text ? last.node.length : 0);
}

/** The node in whose text a press at the point puts the caret. */
export const nodeAt = (point: Point): Node | undefined => positionAt(point)?.offsetNode;

/** All the text of an element on either side of a point, or nothing if the caret would not be in it. */
export function caretAt(element: Element, point: Point): Caret | undefined {
  const position = positionAt(point);
  if (!position || !contains(element, position.offsetNode)) return undefined;
  const flow = isTextField(element) ? undefined : flowOf(element);
  const text = flow?.text ?? (element as TextField).value;
  const offset = flow ? offsetIn(flow, position) : position.offset;
  if (!text.trim()) return undefined;
  return { before: text.slice(0, offset).slice(-MAX_SIDE), after: text.slice(offset, offset + MAX_SIDE) };
}

/** Where the words meet in a text, if they do so once. If the words on one side have changed, the other side may tell. */
function offsetOf(text: string, { before = "", after = "", edge }: Caret): number | undefined {
  if (edge) return edge === "start" ? 0 : text.length;
  const literal = (words: string): string => words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [left, right] = [`(?<=${literal(before)})`, `(?=${literal(after)})`];
  for (const pattern of [left + right, left, right]) {
    const [first, second] = text.matchAll(new RegExp(pattern, "gi"));
    if (first && !second) return first.index;
  }
  return undefined;
}

/** The points beside the characters on either side of an offset, which is where a press comes nearest to it. */
function pointsBeside({ pieces }: Flow, offset: number): Point[] {
  const { node, start = 0 } = pieces.findLast((piece) => piece.start <= offset) ?? {};
  if (!node) return [];
  const range = new Range();
  if (node instanceof Text) range.setStart(node, Math.min(offset - start, node.length));
  else range.selectNode(node);
  const rects = [...range.getClientRects()];
  const previous = pieces.findLast((piece) => piece.start < offset && piece.node instanceof Text)?.node as
    | Text
    | undefined;
  if (rects.length === 0 && previous) {
    range.selectNodeContents(previous);
    rects.push(
      ...[...range.getClientRects()].slice(-1).map(({ right, y, height }) => new DOMRect(right, y, 0, height)),
    );
  }
  return rects
    .reverse()
    .flatMap(({ x, y, height }) =>
      [0, 1, -1].map((shift) => ({ x: Math.round(x) + shift, y: Math.round(y + height / 2) })),
    );
}

function pointInFlow(element: Element, caret: Caret): Point | undefined {
  const flow = flowOf(element);
  const offset = offsetOf(flow.text, caret);
  if (offset === undefined) return undefined;
  // Spaces that are not drawn have no point of their own.
  const distance = (point: Point): number => {
    const position = positionAt(point);
    if (!position || !contains(element, position.offsetNode)) return Number.POSITIVE_INFINITY;
    const between = flow.text.slice(...[offsetIn(flow, position), offset].sort((a, b) => a - b));
    return /^ *$/.test(between) ? between.length : Number.POSITIVE_INFINITY;
  };
  const best = (): Point | undefined =>
    pointsBeside(flow, offset)
      .filter((point) => Number.isFinite(distance(point)))
      .sort((a, b) => distance(a) - distance(b))[0];
  if (best()) return best();
  const piece = flow.pieces.findLast(({ start }) => start <= offset);
  piece?.node.parentElement?.scrollIntoView({ block: "center", behavior: "instant" });
  return best();
}

/** The least whole number from low to high for which a test holds, given that it holds for all above. */
function least(low: number, high: number, holds: (value: number) => boolean): number {
  let [from, to] = [Math.ceil(low), Math.floor(high)];
  while (from < to) {
    const middle = Math.floor((from + to) / 2);
    if (holds(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}

/** A field does not say where its characters are, so its points are searched, after scrolling it if need be. */
function pointInField(field: TextField, caret: Caret): Point | undefined {
  const offset = offsetOf(field.value, caret);
  if (offset === undefined) return undefined;
  const box = field.getBoundingClientRect();
  const { paddingTop, paddingBottom } = styleOf(field);
  const left = Math.max(0, Math.ceil(box.left + field.clientLeft));
  const right = Math.min(innerWidth, box.left + field.clientLeft + field.clientWidth) - 1;
  const top = Math.max(0, box.top + field.clientTop + Number.parseFloat(paddingTop));
  const bottom =
    Math.min(innerHeight, box.top + field.clientTop + field.clientHeight - Number.parseFloat(paddingBottom)) - 1;
  const at = (x: number, y: number): number => {
    const position = positionAt({ x, y });
    return position?.offsetNode === field ? position.offset : -1;
  };
  const search = (): Point | undefined => {
    const oneLine = field instanceof HTMLInputElement;
    const reaches = (y: number): boolean => Math.max(at(left, y), at(right, y)) >= offset;
    const y = Math.floor(oneLine ? (top + bottom) / 2 : Math.min(bottom, least(top, bottom, reaches) + LINE_STEP));
    const run: number[] = [];
    // The middle of the empty rest of a line is clear of the buttons that a field may have at its end.
    for (let x = left; x <= right; x++) {
      if (at(x, y) === offset) run.push(x);
      else if (run.length > 0) break;
    }
    const x = run[Math.floor(run.length / 2)];
    return x === undefined ? undefined : { x, y };
  };
  const found = search();
  if (found) return found;
  const [axis, room] =
    field instanceof HTMLInputElement ? (["left", field.scrollWidth] as const) : (["top", field.scrollHeight] as const);
  const passes = (by: number): boolean => {
    field.scrollTo({ [axis]: by, behavior: "instant" });
    return at((left + right) / 2, (top + bottom) / 2) >= offset;
  };
  passes(least(0, room, passes));
  return search();
}

/** The point at which a press puts the caret between the recorded words. It may scroll. */
export const pointOfCaret = (element: Element, caret: Caret): Point | undefined =>
  isTextField(element) ? pointInField(element, caret) : pointInFlow(element, caret);

/** Whether the element has text that a caret can be in. */
export const takesCaret = (element: Element): boolean =>
  isTextField(element) || (element instanceof HTMLElement && element.isContentEditable);
