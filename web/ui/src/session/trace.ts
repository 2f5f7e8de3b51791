import { toneOf } from "../common/Status.tsx";
import type { Point, Result, TraceEvent } from "../wire.ts";

export type Shot = TraceEvent<"screenshot">;
export type Acted = TraceEvent<"action_started">;
export type Log = TraceEvent<"console" | "exception">;
export type Request = TraceEvent<"request">;

/** One request to the model. */
export interface Turn {
  seq: number;
  ended?: TraceEvent<"model_ended">;
}

/** A line of the timeline. */
export interface Row {
  event: TraceEvent;
  /** What finished the action, call, approval or test step that the event began. */
  end?: TraceEvent<"action_ended" | "call_ended" | "approval_answered" | "step_ended">;
  before?: Shot;
  after?: Shot;
  /** The page had changed since `before`, so no picture shows what the action was aimed at. */
  unseen?: boolean;
  turn?: Turn;
  /** What Pillion told the model, in words, of what came of it. */
  told?: string;
  /** How many test steps enclose it. */
  depth: number;
}

export const isError = (log: Log) => log.type === "exception" || log.level === "error";

export function hasFailed({ status, error, url, failed }: Request): boolean {
  // Chrome asks for an icon unprompted, and many apps have none.
  if (status === 404 && url.endsWith("/favicon.ico")) return false;
  return Boolean(failed) || (status ? status >= 400 : Boolean(error)); // older traces do not say
}

export const moments = ["Action", "Before", "After"] as const;
export type Moment = (typeof moments)[number];

/** The picture of a row. An action with a place is shown on the page that it was aimed at, any other by its result. */
export function shotOf({ event, before, after, unseen }: Row, moment: Moment = "Action"): Shot | undefined {
  const aimed = event.type === "action_started" && (event.action.x !== undefined || event.action.path) && !unseen;
  return moment === "Before" || (moment === "Action" && aimed) ? (before ?? after) : (after ?? before);
}

/** The index of the last item that is not later than seq, or -1. The items are in order. */
export function indexAt<T>(items: T[], seq: number, seqOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (seqOf(items[middle] as T) <= seq) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export const rowAt = (rows: Row[], seq: number) => indexAt(rows, seq, (row) => row.event.seq);

/** A session's events, arranged for showing. Adding one takes constant time, so lists change in place. */
export class Trace {
  readonly rows: Row[] = [];
  /** The rows that have a place in the filmstrip. */
  readonly frames: Row[] = [];
  readonly logs: Log[] = [];
  readonly requests: Request[] = [];
  readonly turns: Turn[] = [];
  /** Each task that was given, with its result once it has one. */
  readonly tasks: { text: string; result?: Result }[] = [];
  readonly errors = { logs: 0, requests: 0 };
  browser?: string;
  shot?: Shot;
  action?: Acted;
  pointer?: Point;
  /** What the model has said so far, while a request to it is open. */
  draft?: string;
  /** The first test step that failed. */
  failure?: Row;

  /** Rows that wait for their end, by the key that the end will name. */
  private readonly open = new Map<string | number, Row>();
  /** Test steps that have not ended. One that waits for late writes stays open beside those that follow it. */
  private readonly steps: Row[] = [];
  private awaitingShot: Row[] = [];
  private turn?: Turn;
  private takenOver = false;

  add(event: TraceEvent): void {
    switch (event.type) {
      case "session_started":
        this.browser = event.browser;
        break;
      case "session_resumed":
      case "session_ended":
      case "task_started":
      case "task_ended":
        this.addTask(event);
        break;
      case "status":
        if (Boolean(event.taken_over) !== this.takenOver) this.push(event);
        this.takenOver = Boolean(event.taken_over);
        break;
      case "model_started":
      case "model_delta":
      case "model_retry":
      case "model_text":
      case "model_ended":
        this.addModel(event);
        break;
      case "action_started":
        this.addAction(event);
        break;
      case "screenshot":
        this.addShot(event);
        break;
      case "console":
      case "exception":
      case "request":
        this.addPageEvent(event);
        break;
      case "note":
        this.addNote(event);
        break;
      case "message":
      case "download":
      case "blocked":
        this.push(event);
        break;
      default:
        this.addPart(event);
    }
  }

  /** What the page logged and requested from a row until the next one in the filmstrip. */
  during(row: Row): { logs: Log[]; requests: Request[] } {
    const from = row.event.seq;
    const to = this.frames[rowAt(this.frames, row.end?.seq ?? from) + 1]?.event.seq ?? Number.POSITIVE_INFINITY;
    const within = <T extends TraceEvent>(events: T[]) =>
      events.slice(indexAt(events, from, (e) => e.seq) + 1, indexAt(events, to, (e) => e.seq) + 1);
    return { logs: within(this.logs), requests: within(this.requests) };
  }

  private push(event: TraceEvent): Row {
    const depth = event.type !== "step_started" && this.steps.length > 0 ? 1 : 0;
    const row = { event, before: this.shot, turn: this.turn, depth };
    this.rows.push(row);
    return row;
  }

  private finish(key: string | number, end: Row["end"]): Row | undefined {
    const row = this.open.get(key);
    this.open.delete(key);
    if (row) row.end = end;
    return row;
  }

  /** Adds the start or the end of something that has both. Any other type of event is ignored. */
  private addPart(event: TraceEvent): void {
    switch (event.type) {
      case "approval_requested":
        this.open.set(`approval ${event.approval}`, this.push(event));
        break;
      case "approval_answered":
        this.finish(`approval ${event.approval}`, event);
        break;
      case "call_started":
        if (event.tool !== "computer") this.open.set(`call ${event.call}`, this.push(event));
        break;
      case "call_ended": {
        // A computer call has no row, as its actions speak for it, unless it failed and none of them did.
        const end = this.frames.at(-1)?.end;
        const told = end?.type === "action_ended" && end.error && event.error?.includes(end.error);
        if (!this.finish(`call ${event.call}`, event) && event.error && !told) this.push(event);
        break;
      }
      case "action_ended": {
        const row = this.finish(event.start, event);
        if (row) this.awaitingShot.push(row);
        break;
      }
      case "step_started":
        this.steps.push(this.push(event));
        break;
      case "step_ended":
        this.endStep(event);
    }
  }

  private endStep(end: TraceEvent<"step_ended">): void {
    const index = this.steps.findIndex((row) => row.event.seq === end.start);
    const [row] = index < 0 ? [] : this.steps.splice(index, 1);
    if (!row) return;
    row.end = end;
    row.after = this.shot;
    // The picture of a step's last action may be taken after the step has ended.
    if (this.awaitingShot.length > 0) this.awaitingShot.push(row);
    const tried = row.event.type === "step_started" && !row.event.file; // by a person, and no part of the test
    const failed = !tried && toneOf(end.outcome) === "bad";
    if (failed && end.start < (this.failure?.event.seq ?? Number.POSITIVE_INFINITY)) this.failure = row;
  }

  private addTask(event: TraceEvent): void {
    this.draft = this.turn = undefined;
    this.push(event);
    if (event.type === "task_started") this.tasks.push({ text: event.task });
    const task = this.tasks.at(-1);
    if (event.type === "task_ended" && task) task.result = event.result;
  }

  private addModel(event: TraceEvent<`model_${"started" | "delta" | "retry" | "text" | "ended"}`>): void {
    switch (event.type) {
      case "model_started":
        this.turn = { seq: event.seq };
        this.turns.push(this.turn);
        this.draft = "";
        break;
      case "model_delta":
        this.draft = (this.draft ?? "") + event.text;
        break;
      case "model_ended":
        if (this.turn) this.turn.ended = event;
        this.draft = undefined;
        break;
      default:
        this.draft &&= "";
        this.push(event);
    }
  }

  private addAction(event: Acted): void {
    const { x, y, path, type } = event.action;
    this.pointer = path?.at(-1) ?? (x === undefined || y === undefined ? this.pointer : { x, y });
    // A person moves the pointer all the time, and types a key at a time.
    if (event.by === "person" && type === "move") return;
    this.action = event;
    let row = this.rows.at(-1);
    const merged = row && merge(row.event, event);
    if (row && merged) {
      row.event = merged;
    } else {
      row = this.push(event);
      row.unseen = this.awaitingShot.length > 0;
      this.frames.push(row);
    }
    this.open.set(event.seq, row);
  }

  private addNote(note: TraceEvent<"note">): void {
    const row = this.frames.at(-1);
    if (note.kind === "told" && row) row.told = row.told ? `${row.told}\n${note.text}` : note.text;
    else this.push(note);
  }

  private addShot(shot: Shot): void {
    const isResult = this.awaitingShot.length > 0;
    for (const row of this.awaitingShot) row.after = shot;
    this.awaitingShot = [];
    // Nothing waits for the page after a person's action, so the page that it leads to may come in a later picture.
    const last = this.frames.at(-1);
    if (this.takenOver && last?.end && last.event.type === "action_started" && last.event.by === "person")
      last.after = shot;
    const changed = shot.image !== this.shot?.image;
    this.shot = shot;
    if (!isResult && changed && !this.takenOver) this.frames.push(this.push(shot));
  }

  private addPageEvent(event: Log | Request): void {
    if (event.type === "request") {
      this.requests.push(event);
      if (!hasFailed(event)) return;
      this.errors.requests++;
    } else {
      this.logs.push(event);
      if (!isError(event)) return;
      this.errors.logs++;
    }
    this.push(event);
  }
}

/** Joins a person's typing or scrolling to what they did just before, if that was more of the same. */
function merge(last: TraceEvent, next: Acted): Acted | undefined {
  if (last.type !== "action_started" || last.by !== "person" || next.by !== "person") return undefined;
  const [a, b] = [last.action, next.action];
  if (a.type !== b.type || last.hidden !== next.hidden) return undefined;
  if (a.type === "type") return { ...last, action: { ...a, text: (a.text ?? "") + (b.text ?? "") } };
  if (a.type !== "scroll") return undefined;
  const sum = (axis: "scroll_x" | "scroll_y") => (a[axis] ?? 0) + (b[axis] ?? 0);
  return { ...last, action: { ...a, scroll_x: sum("scroll_x"), scroll_y: sum("scroll_y") } };
}
