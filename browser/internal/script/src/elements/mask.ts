// Secrets are never sent into a page to be searched for. The page's text goes out, and places in it come back.

import type { Box } from "../spec.ts";
import { intersect, type Place, toScreen } from "./geometry.ts";
import { childrenOf } from "./tree.ts";

interface Piece {
  node: Text | Element;
  start: number;
  end: number;
}

/** The pieces of so many texts are kept, since a screenshot and live frames may ask at once. */
const KEPT_READINGS = 8;
const readings = new Map<number, Piece[]>();
let lastReading = 0;

function controlText(element: Element): string | undefined {
  if (element instanceof HTMLInputElement)
    return element.type === "password" ? "" : element.value || element.placeholder;
  if (element instanceof HTMLTextAreaElement) return element.value || element.placeholder;
  return element instanceof HTMLSelectElement ? [...element.options].map(({ label }) => label).join("\n") : undefined;
}

/** Returns the frame's text with nothing between nodes, so that a value split over several is whole. */
export function shownText(): { reading: number; text: string } {
  const pieces: Piece[] = [];
  let text = "";
  const add = (node: Piece["node"], data: string): void => {
    pieces.push({ node, start: text.length, end: text.length + data.length });
    text += data;
  };
  const visit = (node: Node): void => {
    if (node instanceof Text) add(node, node.data);
    if (!(node instanceof Element) || node.localName === "script" || node.localName === "style") return;
    const own = controlText(node);
    if (own !== undefined) add(node, own);
    else for (const child of childrenOf(node)) visit(child);
  };
  visit(document.documentElement);
  readings.set(++lastReading, pieces);
  readings.delete(lastReading - KEPT_READINGS);
  return { reading: lastReading, text: text.toWellFormed() };
}

/** Returns where spans of a reading's text are drawn. */
export function boxesOf(place: Place, reading: number, spans: [number, number][]): Box[] {
  const pieces = readings.get(reading);
  if (!pieces) return [place.clip];
  const rects = spans.flatMap(([from, to]) =>
    pieces
      .filter(({ start, end }) => start < to && end > from)
      .flatMap(({ node, start }) => {
        if (node instanceof Element) return [...node.getClientRects()];
        const range = new Range();
        range.setStart(node, Math.min(node.length, Math.max(0, from - start)));
        range.setEnd(node, Math.min(node.length, to - start));
        return [...range.getClientRects()];
      }),
  );
  return rects
    .map((rect) => intersect(toScreen(rect, place), place.clip))
    .filter((box) => box.width > 0 && box.height > 0);
}
