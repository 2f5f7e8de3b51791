// Text without the parts that differ from run to run. These rules are pure.

import { hasLetter } from "../../letters.ts";
import { bare, fold } from "../words.ts";

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const TIMES_AND_IDS = new RegExp(
  [
    "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "\\b(?=[a-f]*\\d)[0-9a-f]{12,}\\b",
    "\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:\\d\\d[\\d:.]*Z?)?",
    "\\b\\d{1,2}[/.]\\d{1,2}[/.]\\d{2,4}\\b",
    "\\b\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]m)?",
    `\\b(?:${MONTH} \\d{1,2}|\\d{1,2} ${MONTH}),? \\d{4}`,
    "\\b(?:\\d+|an?|a few) ?(?:s|m|h|d|sec|min|second|minute|hour|day|week|month|year)s? ago\\b",
    "\\b(?:just now|yesterday)\\b",
  ].join("|"),
  "gi",
);
const SERIAL_NUMBERS = /#\d+|\b\d{4,}\b|\b(?=(?:[a-z]*\d){2})(?=\d*[a-z]+\d)[a-z\d]{6,}\b/gi;

/** The text with a star in place of its times and generated ids. */
export const steady = (text: string): string => text.replace(TIMES_AND_IDS, "*");

/** As steady, and without serial numbers, which a row can lose but a name cannot. */
export const steadier = (text: string): string => steady(text).replace(SERIAL_NUMBERS, "*");

const listsFacts = (text: string): boolean => / [·•|] /.test(text);

/** As steadier, and without the counts in a line of several facts, such as "Book · 2 waiting". */
export const uncounted = (text: string): string =>
  listsFacts(text) ? steadier(text).replace(/(?<=^| )\d+(?=%? \p{Ll})/gu, "*") : steadier(text);

/** A title of its own has three words or more. "Order #1001 · Paid" has none, and goes by its number. */
const TITLE = /^(?:\p{L}+ ){2}\p{L}/u;

/** As steady, for a name. One with a title and several facts is a whole row's, and loses what a row does. */
export const steadyName = (name: string): string =>
  listsFacts(name) && TITLE.test(name) ? uncounted(name) : steady(name);

const CURRENCY = String.raw`(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF)\b)`;
const AMOUNT = String.raw`\d+(?:[.,'\u00a0\u202f]\d+)*`;
const PRICES = new RegExp(String.raw`${CURRENCY}\s?${AMOUNT}|${AMOUNT}\s?${CURRENCY}(?!\d)`, "gu");

const MONTH_NAME =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)";
const dayIn = (day: string): string => String.raw`\b(?:${day} (?:of )?${MONTH_NAME}|${MONTH_NAME} ${day})\b`;
const YEAR = String.raw`,? \d{4}`;
const DAYS = new RegExp(`${dayIn("\\d\\d?")}(?!${YEAR})|${dayIn("\\d\\d?(?:st|nd|rd|th)")}(?:${YEAR})?`, "g");

/** The text with a star in place of its prices and days, if it has words besides. Either may yet be all that tells it from others. */
export function loosened(text: string): string {
  const rest = text.replace(PRICES, "*").replace(DAYS, "*");
  return /\p{L}{2}/u.test(rest) ? rest : text;
}

export const hasWords = (text: string): boolean => /\p{L}{2}/u.test(steadier(text));

/** A line of several facts without those that are only a time or a price: "Ada" for "Ada · 03:15". */
function onlyWords(line: string): string {
  if (!listsFacts(line)) return line;
  const facts = line.split(/ [·•|] /);
  return facts.filter((fact) => steady(fact.replace(PRICES, "*")) !== "*").join(" · ");
}

/** Names and lines are cut at this length. */
export const MAX_LINE = 200;

/** Whether a text was cut from the recorded one, which is longer once its variables and secrets are filled in. */
export const isCutFrom = (text: string, recorded: string): boolean =>
  text.length === MAX_LINE && fold(recorded).startsWith(fold(text));

/** As browser.AnyCaption. */
const ANY_CAPTION = "… ";

function titleEndsIn(lines: readonly string[], name: string): boolean {
  return ` ${fold(lines.find(hasWords) ?? "")}`.endsWith(` ${fold(name)}`);
}

/** Whether one of the lines is the recorded one, as it stands or but for its times, ids, counts and prices. */
export function hasLine(lines: readonly string[], recorded: string): boolean {
  if (recorded.startsWith(ANY_CAPTION) && titleEndsIn(lines, recorded.slice(ANY_CAPTION.length))) return true;
  const wanted = fold(recorded);
  const fitsStars = (line: string): boolean => [steadier, uncounted].some((strip) => fold(strip(line)) === wanted);
  return lines.some(
    (line) =>
      fold(line) === wanted ||
      fold(onlyWords(line)) === wanted ||
      (wanted.includes("*") && (fitsStars(line) || fitsStars(loosened(line)))) ||
      isCutFrom(line, recorded),
  );
}

/** Marks beside a digit are left, since "-5" is not "5", nor "1.5" "15". */
const PUNCTUATION = /(?<!\d)[-.,:;!?¡¿'"()。！？]+(?!\p{Sc}?\d)|[.,:;!?]+$/gu;

/** A folded name without its punctuation. One that has no letters, such as "?" or "…", stays as it is. */
export function unpunctuated(name: string): string {
  return hasLetter(name) ? bare(name).replace(PUNCTUATION, "").replaceAll(" ", "") : fold(name);
}

/** How many characters of a long text name it. */
const EXCERPT = 80;

/** The start of a text. It ends between words, so that a value in it is whole and can be stored by its name. */
export function excerpt(text: string): string {
  const [line = ""] = text.split("\n");
  const end = line.length > EXCERPT ? line.indexOf(" ", EXCERPT) : -1;
  return end < 0 ? line : `${line.slice(0, end)} …`;
}

/** A short fingerprint: 32-bit FNV-1a. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
