import type { Session, Usage } from "./wire.ts";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
const day = 24 * hour;

export function duration(ms: number): string {
  if (ms < second) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 10 * second) return `${(ms / second).toFixed(1)} s`;
  if (ms < minute) return `${Math.floor(ms / second)} s`;
  if (ms < hour) return `${Math.floor(ms / minute)} min ${Math.floor((ms % minute) / second)} s`;
  return `${Math.floor(ms / hour)} h ${Math.floor((ms % hour) / minute)} min`;
}

export const between = (from: string, to: string) => Date.parse(to) - Date.parse(from);

export const moment = (time: string) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

export function ago(time: string): string {
  const ms = Date.now() - Date.parse(time);
  if (ms < minute) return "just now";
  if (ms < hour) return relative.format(-Math.floor(ms / minute), "minute");
  if (ms < day) return relative.format(-Math.floor(ms / hour), "hour");
  return new Date(time).toLocaleDateString([], { dateStyle: "medium" });
}

export function cost(usd?: number): string {
  if (usd === undefined) return "–";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export const number = (n: number) => n.toLocaleString("en");

export const count = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const tokens = (usage: Usage) => compact.format(usage.input_tokens + usage.output_tokens);

export const bytes = (n: number) => (n < 1000 ? count(n, "byte") : `${compact.format(n).replace("B", "G")}B`);

/** Turns a name such as "max_turns" into "Max turns". */
export const words = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** A test step's verb, as a title. */
export const verbTitle = (verb: string) => (verb === "http" ? "HTTP" : words(verb));

export const withoutScheme = (url = "") => url.replace(/^https?:\/\//, "");

export function pathOf(url: string): string {
  return /^https?:\/\/[^/]+(\/.*)$/.exec(url)?.[1] ?? url;
}

export const sessionTitle = (s: Session) => s.name || s.task || s.title || withoutScheme(s.start_url) || s.id;

/** Lays JSON out on several lines, and leaves any other text as it is. */
export function pretty(text: string): string {
  // Parsing would round a long number, such as an id.
  if (/\d{16}/.test(text)) return text;
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}
