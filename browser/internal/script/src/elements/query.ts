// What Go asks for. The fields are those of browser.Query.

import type { Offset } from "./aim.ts";

export interface Query {
  text: string;
  role: string;
  test_id: string;
  css: string;
  in: Query | null;
  nth: number;
  partial: boolean;
  field: boolean;
  table: boolean;
  hidden: boolean;
  handle: number;
  at: Offset | null;
  around: boolean;
}

export const byWords = (text: string): Query => ({
  text,
  role: "",
  test_id: "",
  css: "",
  in: null,
  nth: 0,
  partial: false,
  field: false,
  table: false,
  hidden: false,
  handle: 0,
  at: null,
  around: false,
});

/** Whether a query says what kind of element it wants, and not only its words. */
export const isNarrowed = ({ role, test_id, css, table, handle }: Query): boolean =>
  Boolean(role || test_id || css || table || handle);

/** Whether a query has only `in`, and so means the row itself. */
export const meansScope = (query: Query): boolean => !query.text && !query.field && !isNarrowed(query);
