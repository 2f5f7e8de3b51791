import { useEffect, useRef } from "preact/hooks";
import type { Stream } from "../stream.ts";
import type { Frames } from "../wire.ts";
import { usePageVisible } from "./hooks.ts";

/** Draws a stream's live frames while the page is visible. It is transparent until the first one comes. */
export function LiveCanvas({ stream, frames }: { stream: Stream; frames: Frames }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const visible = usePageVisible();
  useEffect(() => {
    if (visible && canvas.current) return stream.watch(frames, painter(canvas.current));
  }, [stream, frames, visible]);
  return <canvas ref={canvas} />;
}

/** Decodes one frame at a time. Of those that come meanwhile, only the newest is kept. */
function painter(canvas: HTMLCanvasElement): (jpeg: Blob) => Promise<void> {
  const context = canvas.getContext("bitmaprenderer");
  let newest: Blob | undefined;
  let decoding = false;
  return async (jpeg) => {
    newest = jpeg;
    if (decoding) return;
    decoding = true;
    try {
      while (newest) {
        const frame = newest;
        newest = undefined;
        const bitmap = await createImageBitmap(frame);
        // The layout goes by the canvas's own size, which a transfer leaves as it was.
        if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
        if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
        context?.transferFromImageBitmap(bitmap);
      }
    } finally {
      decoding = false;
    }
  };
}
