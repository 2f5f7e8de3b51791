// Finding the elements that a query means.

import { matches } from "../native.ts";
import { memo } from "./memo.ts";
import { mentionsIn } from "./mentions.ts";
import { withoutThoseBehind } from "./modal.ts";
import { hasOwnText, plainNames } from "./names.ts";
import { byWords, isNarrowed, type Query } from "./query.ts";
import { best, type Found, Penalty, Rank, rankAmong, rankOf } from "./rank.ts";
import { resolve } from "./refs.ts";
import { controlAround, isControl, roleOf, testIdOf } from "./roles.ts";
import { type Scope, scopeOf } from "./scope.ts";
import { columnNamesOf, isCell, isHeadingHalf, isHeadingRow, isTable } from "./table.ts";
import { ancestorsOf, ancestry, elementsIn, parentOf, selected } from "./tree.ts";
import { isTransparent, showsContent } from "./visibility.ts";
import {
  fieldFor,
  isDropdown,
  isEditorFrame,
  isShown,
  isTwin,
  opensList,
  popupsOf,
  surfaceOf,
  takesValue,
} from "./widget.ts";
import { fold } from "./words.ts";

const wholePage = (): Scope[] => [[document.documentElement]];

/** The parts of some scopes that lie in no other, in order. */
function rootsOf(scopes: Scope[]): Element[] {
  const inScope = membership(scopes);
  return [...new Set(scopes.flat())].filter((part) => {
    const parent = parentOf(part);
    return parent === null || !inScope(parent);
  });
}

/** Text that is transparent is not there to be read. A transparent control may show under the pointer. */
const isPresent = (element: Element): boolean =>
  isShown(element) && !isTwin(element) && (!isTransparent(surfaceOf(element)) || isControl(controlAround(element)));

function hasRole(element: Element, role: string): boolean {
  if (role === "combobox") return opensList(element);
  return roleOf(element) === role || (role === "dialog" && roleOf(element) === "alertdialog");
}

/** The body of an editor's frame is left to the frame, which has its label. */
const isOwnField = (element: Element): boolean => takesValue(element) && !(element === document.body && frameElement);

/** The elements of the scopes that could answer to a query's words, and that its handle, selector or test id picks. */
function picked(query: Query, scopes: Scope[]): readonly Element[] {
  const { handle, css, test_id, hidden } = query;
  const inScope = membership(scopes);
  if (!handle && !css && !test_id && !hidden) return answering(query, rootsOf(scopes));
  const fitting = new Set(css ? selected(css) : []);
  const everything = (): readonly Element[] => (hidden ? selected(css || "*") : elementsIn(document.documentElement));
  const fits = (element: Element): boolean =>
    (!css || fitting.has(element)) && (!test_id || testIdOf(element) === test_id);
  const chosen = handle ? [resolve(handle) ?? []].flat() : everything().filter(fits);
  const pool = query.field && (handle || css || test_id) ? [...new Set(chosen.map(fieldFor))] : chosen;
  const answers = query.text && !query.table ? new Set(answering(query, rootsOf(scopes))) : undefined;
  return pool.filter((element) => inScope(element) && (answers?.has(element) ?? true));
}

function answering({ text, table }: Query, roots: Element[]): Element[] {
  if (!text || table) return roots.flatMap(elementsIn);
  const { elements, holding } = mentionsIn(roots, text);
  return elements.filter(
    (element) =>
      holding.has(element) || matches(element, "input, select, button[id], label button") || takesValue(element),
  );
}

/** The elements that fit all of a query but its words, in the page's order. */
function candidates(query: Query, scopes: Scope[], admits: (element: Element) => boolean = () => true): Element[] {
  const pickedOut = Boolean(query.css || query.test_id || query.handle);
  const role = query.role.toLowerCase();
  const fits = (element: Element): boolean =>
    (!role || hasRole(element, role) || (query.field && role === "textbox" && isEditorFrame(element))) &&
    (!query.table || isTable(element)) &&
    (!query.field || pickedOut || isOwnField(element));
  const shows = (element: Element): boolean => isPresent(element) || (isNarrowed(query) && showsContent(element));
  return picked(query, scopes).filter(
    (element) => admits(element) && fits(element) && (query.hidden || shows(element)),
  );
}

/** The commonest fields, which a large form has by the thousand. A selector tells them more cheaply than their role does. */
const SILENT_FIELDS =
  ":is(select, input:not([type]), input:is([type=text], [type=number], [type=checkbox], [type=radio])):not([role])";

/** The elements that say the words, controls or not. A name in a row is as good as a link elsewhere. */
function saying(words: string, scopes: Scope[]): Found {
  const query = byWords(words);
  const hasTyped = (element: Element): boolean =>
    element instanceof HTMLInputElement && element.type === "text" && fold(element.value) === fold(words);
  // A label says the words itself, and its field only answers to them.
  const speaks = (element: Element): boolean =>
    hasTyped(element) || (!matches(element, SILENT_FIELDS) && (!takesValue(element) || hasOwnText(element)));
  const rankFor = (element: Element): number => {
    const rank = hasTyped(element) ? Rank.text : rankOf(element, query);
    if (rank < Rank.partOfControl) return rank % 1 < Penalty.decorated ? Rank.text : Rank.text + Penalty.decorated;
    return Math.max(rank, Rank.partOfText);
  };
  return best(candidates(query, scopes, speaks), rankFor);
}

/** A row, a card or a dialog answers to the words of any part of it. */
function rankWithParts(query: Query, pool: Element[]): (element: Element) => number {
  const parts = saying(query.text, [pool]);
  const holders = ancestorsOf(parts.elements);
  return (element) => {
    const own = rankOf(element, query);
    if (!holders.has(element) || takesValue(element)) return own;
    const whole = isControl(element) ? Rank.control + Penalty.indirect : Rank.text;
    // Every row that has the words counts, whether or not it has others.
    return Math.min(own, parts.rank < Rank.partOfControl ? whole : Rank.partOfText);
  };
}

interface Scopes {
  scopes: Scope[];
  /** The elements that name the scopes, if words do. */
  anchors: Element[];
  partial: boolean;
}

const inDialog = (element: Element): boolean => ancestry(element).some((at) => roleOf(at).endsWith("dialog"));

/** The rows that some words name. They are partial if they say more, but for "Order 1001" or a dialog's question. */
function scopesNamed(words: string, within: Scope[]): Scopes {
  const { elements, rank } = saying(words, within);
  let anchors = elements;
  let partial = rank >= Rank.partOfControl && !/^#?\d+$|@/.test(words.trim());
  if (partial && anchors.some(inDialog)) [anchors, partial] = [anchors.filter(inDialog), false];
  const outsideHeadings = anchors.filter((anchor) => !ancestry(anchor).some(isHeadingRow));
  if (outsideHeadings.length > 0) anchors = outsideHeadings;
  const scopes = new Map(anchors.map(scopeOf).map((scope) => [scope[0] as Element, scope]));
  // A page whose title repeats a row's name is not that row.
  const outer = ancestorsOf(scopes.keys());
  const inner = [...scopes.values()].filter((scope) => !scope.some((part) => outer.has(part)));
  return { scopes: inner, anchors, partial };
}

/** Returns a test of whether an element is in one of the scopes. */
function membership(scopes: Scope[]): (element: Element) => boolean {
  const parts = new Set(scopes.flat());
  const isIn: (element: Element) => boolean = memo((element: Element) => {
    const parent = parentOf(element);
    return parts.has(element) || (parent !== null && isIn(parent));
  });
  return isIn;
}

/** The rows, cards or dialogs that the `in` of a query means. */
export function scopesOf(query: Query): Scopes {
  let found: Scopes;
  if (isNarrowed(query)) {
    const { elements, rank } = search(query);
    const asks = elements.length > 0 && elements.every(inDialog);
    found = { scopes: elements.map((element) => [element]), anchors: [], partial: rank >= Rank.partOfControl && !asks };
  } else {
    const outer = query.in ? scopesOf(query.in) : undefined;
    found = scopesNamed(query.text, outer?.scopes ?? wholePage());
    found.partial ||= outer?.partial ?? false;
  }
  const scopes = query.nth ? [found.scopes.at(query.nth > 0 ? query.nth - 1 : query.nth)] : found.scopes;
  return { ...found, scopes: scopes.filter((scope) => scope !== undefined), partial: found.partial && !query.partial };
}

/** Of several matches in a card, keeps those that are nearest to its name, if some are nearer than others. */
function nearest(elements: Element[], { anchors, scopes }: Scopes): Element[] {
  if (elements.length < 2 || anchors.length === 0) return elements;
  const [holders, inScope] = [ancestorsOf(elements), membership(scopes)];
  const parts = scopes.filter((scope) => scope.length > 1);
  const around = anchors.flatMap((anchor) => ancestry(anchor).find((at) => holders.has(at) && inScope(at)) ?? []);
  const near = elements.filter(membership([...around.map((at) => [at]), ...parts]));
  return near.length > 0 ? near : elements;
}

/** One widget may have several parts that answer to its label: its box, its input and its open list. */
function withoutParts(fields: Element[]): Element[] {
  const dropdowns = fields.filter(isDropdown);
  if (dropdowns.length === 0 || fields.length < 2) return fields;
  const inList = membership([dropdowns.flatMap(popupsOf)]);
  const isPart = (field: Element): boolean => inList(field) || (roleOf(field) === "listbox" && !isDropdown(field));
  const rest = fields.filter((field) => !isPart(field));
  return rest.length > 0 ? rest : fields;
}

/** The words on a button or an option stand for it, and a dropdown's display for the dropdown. */
function ownerOf(element: Element): Element {
  const dropdown =
    roleOf(element) === "textbox" && element.ariaReadOnly ? ancestry(element).find(isDropdown) : undefined;
  const control = controlAround(element);
  const isOwner = matches(control, "a, button") || /^(option|tab|menuitem.*|button)$/.test(roleOf(control));
  return dropdown ?? (isOwner ? control : element);
}

/** The tables that the words name: by a caption or a label, or else by the heading that they stand under. */
function tablesNamed(pool: Element[], query: Query): Found {
  const tables = pool.filter((table) => !isHeadingHalf(table, pool));
  if (!query.text) return { elements: tables, rank: Rank.control };
  const named = best(tables, (table) => rankAmong(plainNames(table, true), query.text, true));
  if (named.rank < Rank.partOfControl) return named;
  const { scopes, partial } = scopesNamed(query.text, wholePage());
  const under = tables.filter(membership(scopes));
  return under.length > 0 ? { elements: under, rank: partial ? Rank.partOfText : Rank.text } : named;
}

function matching(pool: Element[], query: Query): Found {
  if (query.table) return tablesNamed(pool, query);
  if (!query.text) return { elements: pool, rank: Rank.control };
  const found = best(pool, isNarrowed(query) ? rankWithParts(query, pool) : (element) => rankOf(element, query));
  return { ...found, elements: withoutThoseBehind(withoutParts(found.elements)) };
}

export function search(query: Query): Found {
  const scopes = query.in ? scopesOf(query.in) : undefined;
  if (scopes?.scopes.length === 0) return { elements: [], rank: Rank.none };
  const within = scopes?.scopes ?? wholePage();
  let { elements, rank } = matching(candidates(query, within), query);
  if (scopes && query.text && !query.field && rank >= Rank.partOfControl) {
    const cells = candidates({ ...query, text: "" }, within, isCell);
    const inColumn = best(cells, (cell) => rankAmong(columnNamesOf(cell), query.text, false));
    if (inColumn.rank < rank) ({ elements, rank } = inColumn);
  }
  if (scopes && query.text) elements = nearest(elements, scopes);
  if (scopes?.partial) rank = Math.max(rank, Rank.partOfControl);
  return { elements: isNarrowed(query) ? elements : [...new Set(elements.map(ownerOf))], rank: Math.floor(rank) };
}
