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

export type SuiteTest = { name: string; file: string; status: string; session?: string };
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
  { type: "frames"; frames: Frames } | { type: "take_over" | "hand_back" } | { type: "input"; action: Action };

/** The server's answer to a command. */
export type Reply = { type: "control"; held?: boolean } | { type: "error"; message: string };
