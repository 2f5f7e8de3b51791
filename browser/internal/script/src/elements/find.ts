import { surfaceOf } from "./geometry.ts";
import { withoutThoseBehind } from "./modal.ts";
import { bare, controlAround, isControl, isField, labelOf, nameOf, roleOf, testIdOf } from "./roles.ts";
import {
  childrenOf,
  contains,
  fold,
  isVisible,
  lineOf,
  parentOf,
  renderedElements,
  selected,
  visibleText,
} from "./tree.ts";

export interface Query {
  text: string;
  role: string;
  in: string;
  test_id: string;
  css: string;
  field: boolean;
  hidden: boolean;
}

/** How well an element answers to some words. Only the best are returned. */
const Rank = { control: 0, text: 1, partOfControl: 2, partOfText: 3, none: 4 };

/** What a count beside the words adds to a rank: "Cart" goes before "Cart (2)", and that before a heading. */
const NEARLY = 0.5;

const BOUNDS = "tr, li, article, dialog, fieldset, [role=row], [role=listitem], [role=dialog], [role=alertdialog]";

function hasPhrase(text: string, phrase: string): boolean {
  const letter = /[\p{Script=Latin}\p{Script=Cyrillic}\p{N}]/u;
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    if (!letter.test(text.charAt(at - 1)) && !letter.test(text.charAt(at + phrase.length))) return true;
  }
  return false;
}

/** Whether a name is the words and only a count or a price that stands apart: "Cart (2)", "2 × Mug", but not "Mug 2". */
function isDecorated(name: string, words: string): boolean {
  const [before = "", after, ...more] = fold(name).split(words);
  if (after === undefined || more.length > 0 || /\p{L}/u.test(before + after)) return false;
  return !/\d[\s.,-]*$/.test(before) && !/^(\s*|[.,-])\d/.test(after);
}

/** The stretches of an element's text between its controls, without badges that have no letters. */
function ownWords(element: Element): string[] {
  const parts = childrenOf(element).map((child) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data.replaceAll("\n", " ") : "";
    if (child.matches("a, button, select, input, br")) return "\n";
    return /\p{L}/u.test(child.textContent ?? "") ? visibleText(child).replaceAll("\n", " ") : "";
  });
  return parts.join("").split("\n");
}

function rankOf(element: Element, words: string, byName: boolean): number {
  const control = isControl(element);
  const speaks = childrenOf(element).some((child) => child instanceof Text && child.data.trim());
  const names = speaks && !isField(element) ? [visibleText(element)] : [];
  if (control || byName || element.matches("[aria-label], img[alt], [title]")) names.push(nameOf(element));
  if (control) names.push(labelOf(element), element.getAttribute("placeholder") ?? "");
  if (names.some((name) => name && bare(name) === words)) return control ? Rank.control : Rank.text;
  if (!names.some((name) => hasPhrase(fold(name), words))) return Rank.none;
  if (
    names.some((name) => isDecorated(name, words)) ||
    (!isField(element) && ownWords(element).some((own) => bare(own) === words))
  ) {
    return control ? Rank.control + NEARLY : Rank.text + NEARLY;
  }
  return control ? Rank.partOfControl : Rank.partOfText;
}

/** The elements that best answer to the words, without those that merely wrap another of them. */
function best(pool: Element[], text: string, byName: boolean): { elements: Element[]; rank: number } {
  const ranks = pool.map((element) => rankOf(element, bare(text), byName));
  const rank = ranks.reduce((a, b) => Math.min(a, b), Rank.none);
  const found = rank === Rank.none ? [] : pool.filter((_, index) => ranks[index] === rank);
  const wrappers = new Set(found.flatMap((element) => lineOf(element).slice(1)));
  return { elements: found.filter((element) => !wrappers.has(element)), rank };
}

/** Whether an element is a row, card or dialog. */
function isBound(at: Element): boolean {
  const twin = (other: Element | null): boolean =>
    other?.localName === at.localName &&
    other.className === at.className &&
    (at.className !== "" || (at.localName === "div" && other.children.length === at.children.length));
  const repeated = twin(at.nextElementSibling) || twin(at.previousElementSibling);
  return at.matches(BOUNDS) || (repeated && at.children.length > 1 && !at.matches("td, th"));
}

/** The elements that name a row. They are partial if they say more, unless it is "Order 1001" for "1001" or a dialog's question. */
function anchorsOf(words: string, shown: Element[]): { elements: Element[]; partial: boolean } {
  const { elements, rank } = best(shown, words, false);
  const inDialog = (element: Element): boolean => lineOf(element).some((at) => roleOf(at).endsWith("dialog"));
  const partial = rank >= Rank.partOfControl && !/^#?\d+$|@/.test(words.trim());
  return partial && elements.some(inDialog)
    ? { elements: elements.filter(inDialog), partial: false }
    : { elements, partial };
}

/** Keeps the elements that share a row, card or dialog with an anchor, looking outward from it no further than that. */
function within(elements: Element[], anchors: Element[]): Element[] {
  const scopes = anchors.flatMap((anchor) => {
    for (const at of lineOf(anchor)) {
      if (elements.some((element) => contains(at, element))) return [at];
      if (isBound(at)) break;
    }
    return [];
  });
  const tightest = scopes.filter((scope) => !scopes.some((other) => other !== scope && contains(scope, other)));
  return elements.filter((element) => tightest.some((scope) => contains(scope, element)));
}

export function search(query: Query): { elements: Element[]; rank: number } {
  const isShown = (element: Element): boolean => isVisible(surfaceOf(element));
  // A checkbox or file input may be out of sight behind its label.
  const shown = [...new Set([...renderedElements(), ...selected("input")])].filter(isShown);
  let pool = query.css || query.hidden ? selected(query.css || "*") : shown;
  if (!query.hidden && query.css) pool = pool.filter(isShown);
  if (query.role) pool = pool.filter((element) => roleOf(element) === query.role.toLowerCase());
  if (query.test_id) pool = pool.filter((element) => testIdOf(element) === query.test_id);
  if (query.field) pool = pool.filter(isField);
  const narrowed = Boolean(query.role || query.test_id || query.css);
  const found = query.text ? best(pool, query.text, narrowed) : { elements: pool, rank: Rank.control };
  const anchors = query.in ? anchorsOf(query.in, shown) : undefined;
  const rank = anchors?.partial ? Math.max(Math.floor(found.rank), Rank.partOfControl) : Math.floor(found.rank);
  if (anchors && !query.text && !narrowed && !query.field) {
    // With nothing else to go by, the row itself is meant.
    const rows = anchors.elements.map((anchor) => lineOf(anchor).find(isBound) ?? parentOf(anchor) ?? anchor);
    return { elements: [...new Set(rows)], rank };
  }
  let elements = anchors ? within(found.elements, anchors.elements) : found.elements;
  if (query.text) elements = withoutThoseBehind(elements);
  // The words on a button stand for the button.
  const owner = (element: Element): Element =>
    controlAround(element).matches("a, button") ? controlAround(element) : element;
  return { elements: narrowed ? elements : [...new Set(elements.map(owner))], rank };
}
