import type { Session } from "../wire.ts";
import type { Cursor } from "./cursor.ts";
import type { Feed } from "./feed.ts";

/** What every part of a session's page is given. */
export interface View {
  feed: Feed;
  session: Session;
  cursor: Cursor;
}
