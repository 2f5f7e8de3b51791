// The element layer: what is at a point, where a described thing is, and whether it can be used.
// Boxes and points are in screen pixels, converted by the Place of the frame.

import { type Offset, scrollTo } from "./elements/aim.ts";
import { type Description, describe, rowHint, summarize } from "./elements/describe.ts";
import { scopesOf, search } from "./elements/find.ts";
import { elementAt, fromScreen, type Place, type Point, placeOfFrame } from "./elements/geometry.ts";
import { elementsFitting } from "./elements/identity/match.ts";
import { linesAround, rowTitleOf } from "./elements/identity/rows.ts";
import type { Target } from "./elements/identity/target.ts";
import { couldDraw } from "./elements/mentions.ts";
import { meansScope, type Query } from "./elements/query.ts";
import { Rank } from "./elements/rank.ts";
import { resolve } from "./elements/refs.ts";
import { controlAround } from "./elements/roles.ts";
import { blockTextAround, readableText } from "./elements/text.ts";
import { agent, contains } from "./elements/tree.ts";

export * from "./elements/gestures.ts";
export { guard } from "./elements/guard.ts";
export { activity, identify, pointOf, read } from "./elements/identity.ts";
export { boxesOf, shownText } from "./elements/mask.ts";
export { outline } from "./elements/outline.ts";

/** A query that fits more elements than this is refused, since their descriptions would fill tens of megabytes. */
const MAX_RESULTS = 50_000;
/** Only this many results get the details that cost more. */
const DETAILED_RESULTS = 20;

const owners = new Map<string, WeakRef<Element>>();
const frames = new WeakMap<Element, string>();

/** Records that an element holds the frame with this id. */
export function adopt(owner: Element, frame: string): void {
  owners.set(frame, new WeakRef(owner));
  frames.set(owner, frame);
}

/** Says where a child frame is, or returns null if its element has not been adopted. */
export function placeOf(place: Place, frame: string): Place | null {
  const owner = owners.get(frame)?.deref();
  return owner ? placeOfFrame(owner, place) : null;
}

function describeInRow(element: Element, place: Place): Description {
  const description = describe(element, place);
  description.target.row = rowTitleOf(element);
  return { ...description, around: linesAround(element) };
}

/** Describes the control at a point, or names the frame that is there. */
export function at(place: Place, point: Point): { frame?: string; element?: Description } {
  const hit = elementAt(fromScreen(point, place));
  if (!hit) return {};
  return { frame: frames.get(hit), element: describeInRow(controlAround(hit), place) };
}

export function focused(place: Place): Description | null {
  const element = agent.focusedElement();
  return element && describeInRow(element, place);
}

type Ranked = Description & { rank: number };

/** Describes the rows, cards or sections that a query names. */
function findScopes(place: Place, query: Query): Ranked[] {
  const { scopes, partial } = scopesOf(query);
  return scopes.map((scope) => ({
    ...summarize(scope[0] as Element, place),
    text: scope.map(readableText).join("\n"),
    rank: partial ? Rank.partOfText : Rank.text,
  }));
}

export function find(place: Place, query: Query): Ranked[] {
  if (query.in && meansScope(query)) return findScopes(place, query.in);
  const { elements, rank } = search(query);
  if (elements.length > MAX_RESULTS) {
    throw new Error(`the target fits ${elements.length} elements, and at most ${MAX_RESULTS} can be read: narrow it`);
  }
  return elements.map((element, index) => {
    if (index >= DETAILED_RESULTS) return { ...summarize(element, place), at: query.at, rank };
    if (query.around) return { ...describeInRow(element, place), rank };
    const description = describe(element, place, query);
    if (elements.length > 1) description.target.row = rowHint(element);
    return { ...description, rank };
  });
}

/** Whether a child frame is in the row, card or dialog that a query names, or is itself what it names. */
export function holdsFrame(query: Query, frame: string): boolean {
  const owner = owners.get(frame)?.deref();
  const { scopes, partial } = scopesOf(query);
  return owner !== undefined && !partial && scopes.flat().some((part) => contains(part, owner));
}

export function locate(place: Place, target: Target): Description[] {
  return elementsFitting(target)
    .slice(0, DETAILED_RESULTS)
    .map((element) => describeInRow(element, place));
}

/** Describes an element anew. Returns null if it has left the page. */
export function refresh(place: Place, ref: number, at: Offset | null): Description | null {
  const element = resolve(ref);
  return element && describe(element, place, { at });
}

/**
 * As refresh, after scrolling to the element unless a click would reach it already.
 * Unless this document is alone in its tab, the scroll counts as motion, which gives Chrome time to learn where frames are.
 */
export function reach(place: Place, ref: number, at: Offset | null, alone: boolean): Description | null {
  const [element, now] = [resolve(ref), refresh(place, ref, at)];
  // A frame cannot tell what covers it.
  if (!element || !now?.visible || (now.point && !now.coveredBy && window === top)) return now;
  if (alone) agent.expectJump();
  scrollTo(element, at ?? undefined);
  return refresh(place, ref, at);
}

export function text(): string {
  const page = document.documentElement ? readableText(document.documentElement) : "";
  return [page, agent.validationMessage()].filter(Boolean).join("\n");
}

/** The text of the first few blocks whose markup has all of the words. With none, the page cannot be showing them. */
export function blocksWith(words: string): string[] {
  const blocks = document.documentElement ? couldDraw(words).slice(0, DETAILED_RESULTS).map(blockTextAround) : [];
  const message = agent.validationMessage();
  return [...new Set(message ? [...blocks, message] : blocks)];
}
