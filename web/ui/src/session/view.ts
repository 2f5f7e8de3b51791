import type { Editor } from "../editor/editor.ts";
import type { Session } from "../wire.ts";
import type { Cursor } from "./cursor.ts";
import type { Feed } from "./feed.ts";

/** What every part of a session's page is given. */
export interface View {
  feed: Feed;
  session: Session;
  cursor: Cursor;
  /** Set while the session's test is held with its file open. */
  editor?: Editor;
}
