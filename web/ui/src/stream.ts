import { sessionPath, token } from "./api.ts";
import { exported } from "./exported.ts";
import { words } from "./format.ts";
import type { Command, Frames, Reply, TraceEvent } from "./wire.ts";

const firstRetry = 250;
const lastRetry = 5000;
const [traceComplete, traceUnreadable] = [1000, 4000]; // close codes
// The server sends a session's state every 2 s. A browser is not told when a socket dies, as after sleep.
const longestSilence = 7000;

export type Connection = "connecting" | "open" | "lost" | "complete";

export interface Listener {
  /** Gets each event once and in order. Without it, neither events nor states are asked for. */
  event?(event: TraceEvent): void;
  reply?(reply: Reply): void;
  connection?(state: Connection): void;
}

/** A session's websocket. It reconnects by itself, from the last event that it saw. */
export class Stream {
  seq = 0;
  private socket?: WebSocket;
  private retry = firstRetry;
  private timer?: number;
  private frames: Frames = "off";
  private onFrame?: (jpeg: Blob) => void;

  constructor(
    private readonly id: string,
    private readonly listener: Listener = {},
  ) {
    if (exported) queueMicrotask(() => this.readExported());
    else this.connect();
  }

  /** Asks for live frames until the returned function is called. */
  watch(frames: Frames, onFrame: (jpeg: Blob) => void): () => void {
    this.setFrames(frames, onFrame);
    return () => this.setFrames("off");
  }

  send(command: Command): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(command));
  }

  /** Gives up the present socket, and connects again after a pause. */
  private reconnect(): void {
    this.close();
    this.listener.connection?.("lost");
    this.timer = window.setTimeout(() => this.connect(), this.retry);
    this.retry = Math.min(this.retry * 2, lastRetry);
  }

  close(): void {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  private setFrames(frames: Frames, onFrame?: (jpeg: Blob) => void): void {
    this.frames = frames;
    this.onFrame = onFrame;
    this.send({ type: "frames", frames });
  }

  private readExported(): void {
    if (!exported) return;
    for (const event of exported.events) this.listener.event?.(event);
    this.seq = exported.session.seq;
    this.listener.reply?.({ type: "state", session: exported.session });
    this.listener.connection?.("complete");
  }

  private connect(): void {
    const url = new URL(`v1/${sessionPath(this.id, "stream")}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const wanted = this.listener.event ? "on" : "off";
    url.search = `after=${this.seq}&frames=off&events=${wanted}&state=${wanted}`;
    this.expectMore();
    this.socket = new WebSocket(url, ["pillion", `token.${base64url(token.get())}`]);
    this.socket.onopen = () => {
      this.retry = firstRetry;
      if (this.frames !== "off") this.send({ type: "frames", frames: this.frames });
      this.listener.connection?.("open");
    };
    this.socket.onmessage = ({ data }: MessageEvent<string | Blob>) => this.receive(data);
    this.socket.onclose = ({ code, reason }) => {
      clearTimeout(this.timer);
      if (code === traceUnreadable) this.listener.reply?.({ type: "error", message: `${words(reason)}.` });
      if (code === traceComplete || code === traceUnreadable) this.listener.connection?.("complete");
      else this.reconnect();
    };
  }

  private expectMore(): void {
    clearTimeout(this.timer);
    if (this.listener.event) this.timer = window.setTimeout(() => this.reconnect(), longestSilence);
  }

  private receive(data: string | Blob): void {
    this.expectMore();
    if (data instanceof Blob) {
      this.onFrame?.(data);
      return;
    }
    const message: TraceEvent | Reply = JSON.parse(data);
    if (!("seq" in message)) {
      this.listener.reply?.(message);
    } else if (message.seq > this.seq) {
      this.seq = message.seq;
      this.listener.event?.(message);
    }
  }
}

function base64url(text: string): string {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(text)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
