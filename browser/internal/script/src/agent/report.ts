// What the agent tells Pillion unasked.

import { cause, inBackground } from "./ledger.ts";

const BINDING = "__pillionReport";
const { stringify } = JSON;

const send = Reflect.get(globalThis, BINDING) as ((payload: string) => void) | undefined;
Reflect.deleteProperty(globalThis, BINDING);

export function report(kind: "send" | "store" | "copy" | "readClipboard", data: object): void {
  send?.(`${kind} ${stringify(data)}`);
}

export interface Descent {
  /** Whether the running callback descends from a clock or an earlier action. */
  background: boolean;
  /** Whether it is the action's, but was held back by a timer. */
  deferred: boolean;
}

export function descent(): Descent {
  const background = inBackground();
  return { background, deferred: !background && cause()?.deferred === true };
}
