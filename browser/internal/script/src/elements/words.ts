// Comparing text as a person reads it. These rules are pure. They agree with the Go package words, and are tested
// against its table.

import { hasLetter } from "../letters.ts";

/** Characters that are not drawn: direction marks, soft hyphens and spaces of no width. */
const UNDRAWN = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const ASCII = /^[ -~\t\n\r]*$/;
/** A space that only groups the digits of one number, as in the French 1 200 €. */
const GROUPING = /(?<=\d)[\u00a0\u2009\u202f](?=\d{3})/g;
const SPACES = new RegExp(`(?!${GROUPING.source})\\s+`, "g");
/** Stands for a grouping space while text is folded. It is a noncharacter, so no page has it. */
const GROUP_MARK = "\ufdd0";

/** Makes each run of spaces one, but keeps those that group digits, which decide where a number ends. */
export const collapse = (text: string): string => text.replace(SPACES, " ");

/** The text on one line, without what is not drawn. */
export const tidy = (text: string): string => collapse(text.normalize("NFC").replace(UNDRAWN, "")).trim();

/** Spells text one way, whatever its case, spacing and typography. */
export const fold = (text: string): string => foldGrouped(text).replaceAll(GROUP_MARK, " ");

function foldGrouped(text: string): string {
  const plain = ASCII.test(text) ? text : withoutTypography(text.replace(GROUPING, GROUP_MARK));
  return plain.toLowerCase().replaceAll("ς", "σ").replace(/\s+/g, " ").trim();
}

function withoutTypography(text: string): string {
  return text
    .replace(/[\p{Cf}\p{Variation_Selector}]/gu, "")
    .replace(/[™℠⁰¹²³⁴⁵⁶⁷⁸⁹¼½¾]+/g, " $&") // or they would become a part of the word before
    .normalize("NFKC")
    .replace(/[‘’‚‛ʼ′]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/[İı]/g, "i")
    .replaceAll("ẞ", "ß")
    .toUpperCase()
    .normalize("NFC");
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const isWordPart = (character: string): boolean => /[\p{L}\p{N}\p{M}]/u.test(character) && !UNSPACED.test(character);

/** How many characters from a cut the rules below look. */
const CONTEXT = 12;
/** A dash that follows no word or amount, so that it is no hyphen and spans no range. */
const MINUS = String.raw`(?:^|[^\p{L}\p{N}%\p{Sc}]|(?:^|\P{N})\p{Sc})-`;
/** What may stand between a sign and its digits: $, R$, CHF. */
const CURRENCY = String.raw`(?:\p{L}{0,2}\p{Sc}|\p{L}{3}) ?`;

const cutAt = (before: string, after: string): [RegExp, RegExp] => [
  new RegExp(`(?:${before})$`, "u"),
  new RegExp(`^(?:${after})`, "u"),
];

/** The cuts that change what a text says, although no two letters or digits meet there. */
const INSIDE_WORD_OR_NUMBER = [
  cutAt("\\d", `[.,'${GROUP_MARK}]\\d`), // 22|.50, 22|,000
  cutAt(`\\d[,'${GROUP_MARK}]|(?:^|[\\d \\p{Sc}])\\.`, "\\d"), // 22,|000, $.|50
  cutAt(MINUS, `(?:${CURRENCY})?\\d`), // -|22, -|$22
  cutAt(MINUS + CURRENCY, "\\d"), // -$|22
  cutAt("\\p{L}-", "\\p{Sc}\\d"), // Balance-|$22, from two elements with no space between them
  cutAt("\\p{L}-\\p{Sc}", "\\d"),
  cutAt("\\p{L}n", "'t(?:\\P{L}|$)"), // can|'t
];

/** Whether folded text can be cut at a place without cutting a word or a number. */
function isBreak(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - CONTEXT), at);
  const after = text.slice(at, at + CONTEXT);
  if (isWordPart([...before].at(-1) ?? "") && isWordPart([...after][0] ?? "")) return false;
  return !INSIDE_WORD_OR_NUMBER.some(([left, right]) => right.test(after) && left.test(before));
}

/** Whether the phrase is in the text as whole words, and whole numbers with their sign. */
export function hasPhrase(text: string, phrase: string): boolean {
  const [grouped, part] = [foldGrouped(text), fold(phrase)];
  const whole = grouped.replaceAll(GROUP_MARK, " ");
  if (!part) return false;
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    if (isBreak(grouped, at) && isBreak(grouped, at + part.length)) return true;
  }
  return false;
}

/** A plus is a mark in "+ Add", and a sign in "+1". */
const LEADING_MARKS = /^(?:[\s\p{So}\p{Co}*←‹]|\+(?!\s*\p{Sc}?\d)|"(?=\s))+/u;
const TRAILING_MARKS = /(?:[\s\p{So}\p{Co}*:→›]|\.{3}|\s")+$/u;

/** A folded name without the marks that labels and buttons carry: "Email *", "Name:", "Next →", "Save as…". */
export function bare(name: string): string {
  const folded = fold(name);
  return folded.replace(LEADING_MARKS, "").replace(TRAILING_MARKS, "") || folded;
}

/** Whether a name is the words and only a count or a price that stands apart: "Cart (2)", "2 × Mug", but not "Mug 2". */
function isDecorated(name: string, words: string): boolean {
  const [before = "", after, ...more] = fold(name).split(words);
  if (after === undefined || more.length > 0 || hasLetter(before + after)) return false;
  // A sign that touches the words is part of the name: "C++", "C#" and "A-" are not "C" and "A".
  if (/^[+#-]/.test(after)) return false;
  // Beside a number, any other digit or sign changes its meaning: "1" is not "+1", nor "1 / 5".
  if (!hasLetter(words)) return !/[\d+-]/.test(before + after);
  return !/\d[\s.,-]*$/.test(before) && !/^(\s*|[.,-])\d/.test(after);
}

/** How well a name fits some words, the best first. */
export const Fit = { same: 0, marked: 1, decorated: 2, part: 3, none: 4 };

export function fitOf(name: string, words: string): number {
  const [folded, wanted] = [fold(name), bare(words)];
  if (!folded.includes(wanted)) return Fit.none;
  if (folded === fold(words)) return Fit.same;
  // Marks that were asked for must be there: "★ 4" is not "☆ 4", nor "✓ Paid" "✗ Paid".
  const lacksSymbol = (fold(words).match(/\p{So}/gu) ?? []).some((symbol) => !folded.includes(symbol));
  if (lacksSymbol && /\p{So}/u.test(folded)) return Fit.none;
  if (bare(name) === wanted) return Fit.marked;
  if (!hasPhrase(name, wanted)) return Fit.none;
  return isDecorated(folded, wanted) ? Fit.decorated : Fit.part;
}
