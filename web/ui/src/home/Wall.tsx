import { useEffect, useRef, useState } from "preact/hooks";
import { imageURL } from "../api.ts";
import { useNearView } from "../common/hooks.ts";
import { LiveCanvas } from "../common/LiveCanvas.tsx";
import { Elapsed, needsPerson, Status } from "../common/Status.tsx";
import { count, sessionTitle, withoutScheme } from "../format.ts";
import { href } from "../route.ts";
import { Stream } from "../stream.ts";
import type { Session } from "../wire.ts";

export function Wall({ sessions }: { sessions: Session[] }) {
  return (
    <section aria-labelledby="wall">
      <h2 id="wall">
        Live <span class="count">{sessions.length}</span>
      </h2>
      <ul class="wall">
        {sessions.map((session) => (
          <Tile key={session.id} session={session} />
        ))}
      </ul>
    </section>
  );
}

function Tile({ session }: { session: Session }) {
  const tile = useRef<HTMLLIElement>(null);
  const near = useNearView(tile);
  // Live frames cover the picture, so the server need not scale each new one.
  const [first] = useState(session.image);
  const image = (session.live && first) || session.image;
  const [stream, setStream] = useState<Stream>();
  useEffect(() => {
    const opened = near ? new Stream(session.id) : undefined;
    setStream(opened);
    return () => opened?.close();
  }, [session.id, near]);

  return (
    <li ref={tile}>
      <a class={`tile card ${needsPerson(session) ? "waits" : ""}`} href={href({ session: session.id })}>
        <div class="thumbnail">
          {image && <img src={imageURL(session, image, 480)} alt="" loading="lazy" />}
          {stream && <LiveCanvas stream={stream} frames="thumb" />}
        </div>
        <strong class="clip">{sessionTitle(session)}</strong>
        <span class="clip soft">{withoutScheme(session.url ?? session.start_url)}</span>
        <span class="tile-foot soft">
          <Status session={session} />
          <span>
            {count(session.actions, "action")} · <Elapsed session={session} />
          </span>
        </span>
      </a>
    </li>
  );
}
