// What the server sends. Fields that are empty or zero are left out.

export type Status = "idle" | "running" | "paused" | "awaiting_approval" | "ended" | "interrupted";
export type Actor = "pillion" | "model" | "caller" | "person" | "test";
export type Point = { x: number; y: number };
export type Size = { width: number; height: number };
export type Note = { kind: string; text: string };
export type Wait = { kind: string; detail?: string; duration_ms: number };
export type Usage = { input_tokens: number; output_tokens: number; cached_tokens?: number; reasoning_tokens?: number };
export type Result = {
  stop_reason: string;
  text: string;
  turns: number;
  usage: Usage;
  cost_usd?: number;
};
export type Approval = { approval: string; kind: string; summary: string; detail?: string; expires?: string };

/** What a test needs of a person. */
export type Waiting = { kind: "by_hand" | "held" | "recording"; text: string; seq: number };

export interface Info {
  version: string;
  read_only?: boolean;
  model?: string;
  task_error?: string;
  notice?: string;
  url?: string;
  secrets?: string[];
  display: string;
}

export interface Session {
  id: string;
  name?: string;
  source?: string;
  status: Status;
  live?: boolean;
  taken_over?: boolean;
  /** Which viewer has taken over. */
  holder?: string;
  waiting?: Waiting;
  editable?: boolean;
  outcome?: string;
  error?: string;
  notice?: string;
  task?: string;
  model?: string;
  mode?: string;
  start_url?: string;
  url?: string;
  title?: string;
  display: Size;
  started: string;
  updated: string;
  /** The time spent on finished work, and when the present work began. */
  duration_ms?: number;
  busy_since?: string;
  seq: number;
  actions: number;
  turns: number;
  usage: Usage;
  cost_usd?: number;
  image?: string;
  image_key: string;
  approvals?: Approval[];
  result?: Result;
}

export interface SessionList {
  sessions: Session[];
  next_cursor?: string;
  total: number;
}

export interface SuiteTest {
  name: string;
  file: string;
  status: string;
  session?: string;
  line?: number;
  detail?: string;
  needs_person?: boolean;
  offered?: boolean;
}

export interface Change {
  title: string;
  reason?: string;
  effects?: { recorded?: string; seen?: string }[];
  pictures?: { label: string; session: string; image: string; image_key: string }[];
}

export type Review = { steps: Change[]; before: string[]; after: string[] };
export type SuiteProgress = { done?: boolean; tests: SuiteTest[] };

export interface Action extends Partial<Point> {
  type: string;
  button?: string;
  keys?: string[];
  path?: Point[];
  scroll_x?: number;
  scroll_y?: number;
  text?: string;
  url?: string;
}

export interface Target {
  role?: string;
  name?: string;
  label?: string;
  test_id?: string;
  context?: string;
  box?: Point & Size;
}

interface Bodies {
  session_started: { browser?: string };
  session_resumed: unknown;
  session_ended: { reason?: string; outcome?: string; error?: string };
  status: { status: Status; taken_over?: boolean };
  task_started: { task: string; model?: string };
  task_ended: { result: Result };
  model_started: { turn: number };
  model_delta: { kind: string; text: string };
  model_retry: { attempt: number; wait_ms: number; error: string };
  model_text: { kind: "reasoning" | "commentary" | "answer" | "refusal"; text: string };
  model_ended: { turn: number; duration_ms: number; usage: Usage; cost_usd?: number };
  call_started: { call: string; tool: string; input?: string };
  call_ended: {
    call: string;
    tool: string;
    input?: string;
    images?: string[];
    output?: string;
    error?: string;
    skipped?: boolean;
    duration_ms: number;
  };
  action_started: { action: Action; label: string; by: Actor; target?: Target; hidden?: boolean };
  action_ended: {
    start: number;
    duration_ms: number;
    settle_ms?: number;
    waited?: Wait[];
    capped?: boolean;
    error?: string;
  };
  screenshot: { image: string; url: string; title?: string; pointer: Point; notes?: Note[] };
  note: Note;
  message: { text: string };
  approval_requested: Approval;
  approval_answered: { approval: string; approved: boolean; reason?: string };
  console: { level: string; text: string; url?: string };
  exception: { text: string; url?: string };
  request: {
    method: string;
    url: string;
    resource?: string;
    status?: number;
    error?: string;
    duration_ms: number;
    background?: boolean;
    failed?: boolean;
    /** The error that an answer held, whatever its status. */
    refusal?: string;
    request_body?: string;
    response_body?: string;
  };
  download: { name: string; size: number };
  blocked: { address: string; reason: string };
  step_started: { kind: string; text: string; file?: string; line?: number };
  step_ended: {
    start: number;
    outcome: string;
    duration_ms: number;
    error?: string;
    expected?: string;
    seen?: string;
    nearest?: string;
    candidates?: string[];
    hint?: string;
    warnings?: string[];
  };
}

/** An event of the trace, of any of the given types. */
export type TraceEvent<T extends keyof Bodies = keyof Bodies> = {
  [K in T]: { seq: number; time: string; type: K } & Bodies[K];
}[T];

export type Frames = "full" | "thumb" | "off";

/** What a viewer may send on the stream. */
export type Command =
  | { type: "frames"; frames: Frames }
  | { type: "take_over"; who: string }
  | { type: "hand_back" }
  | { type: "done"; seq: number }
  | { type: "input"; action: Action };

/** What the server sends on the stream besides events and frames. */
export type Reply =
  { type: "state"; session: Session } | { type: "control"; held?: boolean } | { type: "error"; message: string };

export type Offer = { label: string; step: string };
export type EditorStep = { id: number; text: string; status?: string; unproven?: boolean; from_today?: Offer };
export type Pointed = { element: string; box: Point & Size; offers: Offer[] };

export interface EditorState {
  file: string;
  steps: EditorStep[];
  /** How many steps come before the place where new ones go. */
  at: number;
  recording: boolean;
  saved: boolean;
  writes?: Offer[];
  secrets?: string[];
  unset?: string[];
  run?: { status: string; session?: string; detail?: string };
}

export interface Verdict {
  status: string;
  duration_ms: number;
  failure?: {
    message: string;
    expected?: string;
    seen?: string;
    nearest?: string;
    candidates?: string[];
    hint?: string;
  };
}
