// How well an element answers to the words of a query.

import { guessedNames, hasOwnText, ownPhrases, plainNames, shownName, statedNames, tooltipsOf } from "./names.ts";
import { isNarrowed, type Query } from "./query.ts";
import { controlAround, isControl } from "./roles.ts";
import { columnNamesOf } from "./table.ts";
import { isFragment, splitsWord } from "./text.ts";
import { innermost } from "./tree.ts";
import { isToggle, takesValue } from "./widget.ts";
import { bare, Fit, fitOf } from "./words.ts";

export interface Found {
  elements: Element[];
  rank: number;
}

/** How well an element answers to some words. Only the best are returned. Go compares the whole part across frames. */
export const Rank = { control: 0, text: 1, partOfControl: 2, partOfText: 3, none: 4 };

/** What is added to a rank, so that "Cart" goes before "Cart:", that before "Cart (2)", and all before a heading. */
export const Penalty = { marked: 0.1, guessed: 0.2, decorated: 0.5, indirect: 0.7 };

export function rankAmong(names: string[], words: string, control: boolean): number {
  const fit = Math.min(Fit.none, ...names.map((name) => fitOf(name, words)));
  if (fit === Fit.none) return Rank.none;
  if (fit === Fit.part) return control ? Rank.partOfControl : Rank.partOfText;
  const penalty = fit === Fit.same ? 0 : fit === Fit.marked ? Penalty.marked : Penalty.decorated;
  return (control ? Rank.control : Rank.text) + penalty;
}

const worsened = (rank: number, penalty: number): number =>
  rank >= Rank.partOfControl ? rank : Math.max(rank, Math.floor(rank) + penalty);

function rankAsField(field: Element, query: Query): number {
  const asField = query.field || isNarrowed(query);
  const rankBy = (names: string[], control = true): number => rankAmong(names, query.text, control);
  // A click on the words beside a checkbox is a click on the words, unless they are its label.
  const guessed = asField || !isToggle(field) ? worsened(rankBy(guessedNames(field)), Penalty.guessed) : undefined;
  const indirect = [shownName(field), ...(asField || query.in ? columnNamesOf(field) : [])];
  return Math.min(
    rankBy(statedNames(field)),
    guessed ?? worsened(rankBy(guessedNames(field), false), Penalty.guessed),
    worsened(rankBy(indirect, asField), Penalty.indirect),
  );
}

export function rankOf(element: Element, query: Query): number {
  const control = isControl(element);
  const rankBy = (names: string[]): number => rankAmong(names, query.text, control);
  let rank = Math.min(
    rankBy(plainNames(element, isNarrowed(query))),
    worsened(rankBy(tooltipsOf(element)), Penalty.indirect),
  );
  const partly = rank >= Rank.partOfControl && rank < Rank.none;
  if (partly && hasOwnText(element) && ownPhrases(element).some((own) => bare(own) === bare(query.text))) {
    rank = (control ? Rank.control : Rank.text) + Penalty.decorated;
  }
  if (rank < Rank.none && !control) {
    // Part of what a control says does not name it: <a><b>Blue mug</b> XL</a>.
    if (isFragment(element) && isControl(controlAround(element))) rank = Math.max(rank, Rank.partOfText);
    if (splitsWord(element)) rank = Rank.none;
  }
  return takesValue(element) ? Math.min(rank, rankAsField(element, query)) : rank;
}

/** The elements of the best rank, without those that merely wrap another of them. */
export function best(pool: Element[], rankFor: (element: Element) => number): Found {
  const ranks = pool.map(rankFor);
  const rank = ranks.reduce((a, b) => Math.min(a, b), Rank.none);
  return { elements: rank === Rank.none ? [] : innermost(pool.filter((_, index) => ranks[index] === rank)), rank };
}
