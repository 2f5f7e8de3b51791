import { useEffect, useRef, useState } from "preact/hooks";
import { call, sessionPath } from "../api.ts";
import type { EditorState, Point, Pointed, Verdict } from "../wire.ts";

// A step should appear as soon as the person looks for it, and the server answers from memory.
const pollInterval = 300;

/** What came of a try, or why a step was refused. `about` is a step's id, or the box for new ones. */
export type Outcome = { about: number | "box"; text: string; verdict?: Verdict; error?: string };

/** The test file that is open beside a session, and the ways to change it. */
export interface Editor {
  state: EditorState;
  /** While it is true, a click on the page picks something to expect and does not reach the page. */
  pointing: boolean;
  pointed?: Pointed;
  outcome?: Outcome;
  /** Whether a command has yet to be answered. */
  busy: boolean;
  setPointing(on: boolean): void;
  point(at: Point): void;
  /** Sends a command, and tells whether it was carried out. */
  send(route: string, body?: object, method?: string): Promise<boolean>;
  /** Like `send`, for a command whose verdict or refusal is shown beside a step or the box. */
  sendAbout(about: Outcome["about"], route: string, body: { text?: string }, method?: string): Promise<boolean>;
}

/** Returns nothing until the editor has been read, or if there is none. */
export function useEditor(id: string, open: boolean, report: (error?: string) => void): Editor | undefined {
  const [state, setState] = useState<EditorState>();
  const [local, setLocal] = useState<Pick<Editor, "pointing" | "pointed" | "outcome">>({ pointing: false });
  const [pending, setPending] = useState(0);
  const order = useRef({ asked: 0, shown: 0 });
  const path = sessionPath(id, "editor");

  const read = async () => {
    const mine = ++order.current.asked;
    const next = await call<EditorState>("GET", path).catch(() => undefined); // the stream tells of a lost connection
    if (!next || mine < order.current.shown) return;
    order.current.shown = mine;
    setState((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
  };
  useEffect(() => {
    let timer: number | undefined;
    let stopped = !open;
    const poll = async () => {
      if (!stopped) await read();
      if (!stopped) timer = window.setTimeout(poll, pollInterval);
    };
    poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [path, open]);
  if (!open || !state) return undefined;

  async function command<T>(method: string, route: string, body?: object): Promise<{ answer?: T; error?: string }> {
    setPending((n) => n + 1);
    const result = await call<T>(method, `${path}/${route}`, body).then(
      (answer) => ({ answer }),
      (error: Error) => ({ error: error.message }),
    );
    await read();
    setPending((n) => n - 1);
    return result;
  }
  return {
    state,
    ...local,
    busy: pending > 0,
    setPointing: (pointing) => setLocal({ pointing }),
    async point(at) {
      const { answer, error } = await command<Pointed>("POST", "point", at);
      report(error);
      setLocal((now) => ({ ...now, pointed: now.pointing ? answer : undefined }));
    },
    async send(route, body, method = "POST") {
      const { error } = await command(method, route, body);
      report(error);
      return !error;
    },
    async sendAbout(about, route, body, method = "POST") {
      const { answer, error } = await command<Verdict | EditorState>(method, route, body);
      const verdict = answer && "status" in answer ? answer : undefined;
      const outcome = verdict || error ? { about, text: body.text ?? "", verdict, error } : undefined;
      setLocal((now) => ({ ...now, outcome }));
      return !error;
    },
  };
}
