import { useEffect, useMemo, useState } from "preact/hooks";
import { ApiError, call, save, sessionPath, setReachable, unreachable } from "../api.ts";
import { tabID } from "../storage.ts";
import { type Connection, Stream } from "../stream.ts";
import type { Reply, Session, Waiting } from "../wire.ts";
import { Trace } from "./trace.ts";

const paintDelay = 16;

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
  /** Set while a new socket has yet to learn whether it should take control back. */
  private arrival?: { wasHeld: boolean } = { wasHeld: false };

  constructor(
    private readonly id: string,
    private readonly paint: () => void,
  ) {
    this.stream = new Stream(id, {
      event: (event) => {
        this.trace.add(event);
        this.changed();
      },
      reply: (reply) => this.onReply(reply),
      connection: (state) => this.onConnection(state),
    });
  }

  close(): void {
    this.stream.close();
    clearTimeout(this.paintTimer);
  }

  takeOver(): void {
    this.stream.send({ type: "take_over", who: tabID });
  }

  /** Tells a test that the person is done. It goes by the stream, so that it cannot overtake their last input. */
  finishWait({ seq }: Waiting): void {
    this.stream.send({ type: "done", seq });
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
    switch (reply.type) {
      case "state":
        this.accept(reply.session);
        this.takeControlBack(reply.session);
        break;
      case "control":
        this.held = Boolean(reply.held);
        this.report();
        break;
      case "error":
        this.report(reply.message);
    }
  }

  /** Lets whoever had the mouse and keys go on after a reload or a lost connection, unless somebody else has them now. */
  private takeControlBack({ live, holder }: Session): void {
    const mine = holder ? holder === tabID : this.arrival?.wasHeld;
    if (this.arrival && live && mine) this.takeOver();
    this.arrival = undefined;
  }

  private onConnection(state: Connection): void {
    this.connection = state;
    if (state === "open") setReachable(true);
    if (state === "open" && this.error === unreachable) this.error = undefined;
    if (state === "lost") {
      this.arrival ??= { wasHeld: this.held };
      this.askWhy();
    }
    this.held = false;
    this.changed();
  }

  // A socket that fails does not say whether the session, the token or the server is at fault.
  private async askWhy(): Promise<void> {
    try {
      this.accept(await call("GET", sessionPath(this.id)));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) return;
      this.missing = true;
      this.close();
      this.paint();
    }
  }

  private accept(session: Session): void {
    if (this.session && session.seq < this.session.seq) return;
    this.session = session;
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
