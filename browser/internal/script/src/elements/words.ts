// Comparing text as a person reads it. These rules are pure, and agree with the Go package words.

/** Characters that are not drawn: direction marks, soft hyphens and spaces of no width. */
const UNDRAWN = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const ASCII = /^[ -~\s]*$/;

/** The text on one line, without what is not drawn. */
export const tidy = (text: string): string => text.normalize("NFC").replace(UNDRAWN, "").replace(/\s+/g, " ").trim();

/** Spells text one way, whatever its case, spacing and typography. */
export function fold(text: string): string {
  const plain = ASCII.test(text) ? text : withoutTypography(text);
  return plain.toLowerCase().replaceAll("ς", "σ").replace(/\s+/g, " ").trim();
}

function withoutTypography(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’‚‛ʼ′]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/[İı]/g, "i")
    .replaceAll("ẞ", "ß")
    .toUpperCase();
}

const UNSPACED = /[\p{Script=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const isWordPart = (character: string): boolean => /[\p{L}\p{N}\p{M}]/u.test(character) && !UNSPACED.test(character);

/** How far from a cut the rules below look. */
const CONTEXT = 4;
/** Pairs of what stands before and after a cut that goes through a number: "22|.50", "22.|50", "-|$22", "-$|22". */
const THROUGH_A_NUMBER: [RegExp, RegExp][] = [
  [/\d$/, /^[.,]\d/],
  [/\d[.,]$/, /^\d/],
  [/(^|[^\p{L}\p{N}%])-$/u, /^\p{Sc}?\d/u],
  [/(^|[^\p{L}\p{N}%])-\p{Sc}$/u, /^\d/],
];

/** Whether folded text can be cut at a place without cutting a word or a number. */
function isBreak(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - CONTEXT), at);
  const after = text.slice(at, at + CONTEXT);
  if (isWordPart([...before].at(-1) ?? "") && isWordPart([...after][0] ?? "")) return false;
  return !THROUGH_A_NUMBER.some(([left, right]) => left.test(before) && right.test(after));
}

/** Whether the phrase is in the text as whole words, and whole numbers with their sign. */
export function hasPhrase(text: string, phrase: string): boolean {
  const [whole, part] = [fold(text), fold(phrase)];
  if (!part) return false;
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    if (isBreak(whole, at) && isBreak(whole, at + part.length)) return true;
  }
  return false;
}

/** A plus is a mark in "+ Add", and a sign in "+1". */
const LEADING_MARKS = /^(?:[\s\p{So}\p{Co}*←‹]|\ufe0f|\+(?!\s*\p{Sc}?\d)|"(?=\s))+/u;
const TRAILING_MARKS = /(?:[\s\p{So}\p{Co}*:→›]|\ufe0f|\.{3}|\s")+$/u;

/** A folded name without the marks that labels and buttons carry: "Email *", "Name:", "Next →", "Save as…". */
export function bare(name: string): string {
  const folded = fold(name);
  return folded.replace(LEADING_MARKS, "").replace(TRAILING_MARKS, "") || folded;
}

/** Whether a name is the words and only a count or a price that stands apart: "Cart (2)", "2 × Mug", but not "Mug 2". */
function isDecorated(name: string, words: string): boolean {
  const [before = "", after, ...more] = fold(name).split(words);
  if (after === undefined || more.length > 0 || /\p{L}/u.test(before + after)) return false;
  // Beside a number, any other digit or sign changes its meaning: "1" is not "+1", nor "1 / 5".
  if (!/\p{L}/u.test(words)) return !/[\d+-]/.test(before + after);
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
  if (!hasPhrase(folded, wanted)) return Fit.none;
  return isDecorated(folded, wanted) ? Fit.decorated : Fit.part;
}
