import { useEffect, useMemo, useState } from "preact/hooks";
import { ApiError, call, save, sessionPath } from "../api.ts";
import { type Connection, Stream } from "../stream.ts";
import type { Reply, Session } from "../wire.ts";
import { Trace } from "./trace.ts";

const paintDelay = 16;
const refreshDelay = 100;
const checkInterval = 5000;

/** Everything that is known about one session, kept current, and the ways to steer it. */
export class Feed {
  readonly trace = new Trace();
  readonly stream: Stream;
  session?: Session;
  connection: Connection = "connecting";
  /** Whether the events that were stored before this page opened have all come. */
  loaded = false;
  missing = false;
  /** Whether this viewer has the session's mouse and keys. */
  held = false;
  /** Why the last command failed. */
  error?: string;

  private paintTimer?: number;
  private refreshTimer?: number;
  private readonly checkTimer = setInterval(() => this.check(), checkInterval);
  private expected = 0;
  private closed = false;

  constructor(
    private readonly id: string,
    private readonly paint: () => void,
  ) {
    this.stream = new Stream(id, {
      event: (event) => {
        this.trace.add(event);
        if (this.session && event.seq > this.session.seq) this.refreshSoon();
        this.changed();
      },
      reply: (reply) => this.onReply(reply),
      connection: (state) => this.onConnection(state),
    });
    this.refresh();
  }

  close(): void {
    this.closed = true;
    this.stream.close();
    clearInterval(this.checkTimer);
    clearTimeout(this.paintTimer);
    clearTimeout(this.refreshTimer);
  }

  /** Posts to one of the session's routes, and tells whether that worked. */
  post(route: string[], body?: object): Promise<boolean> {
    return this.attempt(async () => this.accept(await call("POST", sessionPath(this.id, ...route), body)));
  }

  end(): Promise<boolean> {
    return this.attempt(async () => this.accept(await call("DELETE", sessionPath(this.id))));
  }

  save(route: string[], name: string): Promise<boolean> {
    return this.attempt(() => save(sessionPath(this.id, ...route), name));
  }

  report(error?: string): void {
    this.error = error;
    this.changed();
  }

  private async attempt(command: () => Promise<void>): Promise<boolean> {
    const error = await command().catch((failure: Error) => failure.message);
    this.report(error ?? undefined);
    return !error;
  }

  private onReply(reply: Reply): void {
    if (reply.type === "control") this.held = Boolean(reply.held);
    this.report(reply.type === "error" ? reply.message : undefined);
  }

  private onConnection(state: Connection): void {
    this.connection = state;
    this.held = false;
    if (state === "complete") clearInterval(this.checkTimer);
    this.refreshSoon();
    this.changed();
  }

  // A browser is not told when a socket dies in silence, as after sleep. It shows as events that never come.
  private async check(): Promise<void> {
    if (this.loaded && this.connection === "open" && this.stream.seq < this.expected) this.stream.reconnect();
    await this.refresh();
    this.expected = this.session?.seq ?? 0;
  }

  // The server sums a session up, so that its status and totals are worked out in one place.
  private refreshSoon(): void {
    this.refreshTimer ??= window.setTimeout(() => {
      this.refreshTimer = undefined;
      this.refresh();
    }, refreshDelay);
  }

  private async refresh(): Promise<void> {
    if (this.closed) return;
    try {
      this.accept(await call("GET", sessionPath(this.id)));
    } catch (error) {
      // Any other failure also breaks the stream, which says so and asks again.
      if (!(error instanceof ApiError && error.status === 404)) return;
      this.missing = true;
      this.close();
      this.paint();
    }
  }

  private accept(session: Session): void {
    if (this.session && session.seq < this.session.seq) return;
    this.session = session;
    if (this.stream.seq > session.seq) this.refreshSoon();
    this.changed();
  }

  private changed(): void {
    this.loaded ||=
      this.connection === "complete" || this.stream.seq >= (this.session?.seq ?? Number.POSITIVE_INFINITY);
    this.paintTimer ??= window.setTimeout(() => {
      this.paintTimer = undefined;
      this.paint();
    }, paintDelay);
  }
}

export function useFeed(id: string): Feed {
  const [, repaint] = useState({});
  const feed = useMemo(() => new Feed(id, () => repaint({})), [id]);
  useEffect(() => () => feed.close(), [feed]);
  return feed;
}
