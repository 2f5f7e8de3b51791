import { useEffect, useRef, useState } from "preact/hooks";
import { imageURL } from "../api.ts";
import { Button, Choice } from "../common/Button.tsx";
import { usePolled, useShortcuts } from "../common/hooks.ts";
import { Icon } from "../common/Icon.tsx";
import { Elapsed, outcomes, Status } from "../common/Status.tsx";
import { ago, cost, moment, number, sessionTitle, withoutScheme } from "../format.ts";
import { href, useAddress } from "../route.ts";
import type { Session, SessionList } from "../wire.ts";

const pageSize = 25;

const filters = {
  All: {},
  Succeeded: { outcome: [...outcomes.good, ...outcomes.warn].join() },
  Failed: { outcome: outcomes.bad.join() },
  Cancelled: { outcome: "cancelled" },
  Interrupted: { status: "interrupted" },
};
type Filter = keyof typeof filters;

interface Query {
  text: string;
  filter: Filter;
  /** The cursor of each page after the first, up to the one shown. */
  cursors: string[];
}

const narrows = ({ text, filter }: Query) => text.trim() !== "" || filter !== "All";

function pathFor(query: Query): string {
  const params = new URLSearchParams({ limit: String(pageSize), q: query.text.trim(), ...filters[query.filter] });
  // Live sessions are on the wall, but a search must find them too.
  if (!narrows(query)) params.set("live", "false");
  const cursor = query.cursors.at(-1);
  if (cursor) params.set("cursor", cursor);
  return `sessions?${params}`;
}

function readQuery(address = new URLSearchParams()): Query {
  const filter = (Object.keys(filters) as Filter[]).find((name) => name === address.get("show")) ?? "All";
  return { text: address.get("q") ?? "", filter, cursors: address.getAll("page") };
}

function writeQuery({ text, filter, cursors }: Query): URLSearchParams {
  const address = new URLSearchParams({ ...(text && { q: text }), ...(filter !== "All" && { show: filter }) });
  for (const cursor of cursors) address.append("page", cursor);
  return address;
}

/** The query lives in the address too, so that Back returns to it. */
export function History({ address }: { address?: URLSearchParams }) {
  const [query, setQuery] = useState(readQuery(address));
  useEffect(() => setQuery(readQuery(address)), [address]);
  useAddress({ search: writeQuery(query) });
  const { data: list } = usePolled<SessionList>(pathFor(query));
  const search = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => search.current?.focus() });
  const change = (part: Partial<Query>) => setQuery({ ...query, cursors: [], ...part });

  return (
    <section aria-labelledby="history">
      <div class="history-head">
        <h2 id="history">History {list && <span class="count">{number(list.total)}</span>}</h2>
        <Choice
          label="Filter"
          options={Object.keys(filters) as Filter[]}
          value={query.filter}
          onChange={(filter) => change({ filter })}
        />
        <label class="with-icon">
          <Icon name="search" />
          <input
            ref={search}
            type="search"
            aria-label="Search sessions"
            placeholder="Search"
            value={query.text}
            onInput={(event) => change({ text: event.currentTarget.value })}
          />
        </label>
      </div>
      {list?.sessions.length === 0 && (
        <p class="card nothing">{narrows(query) ? "No session matches." : "Sessions are listed here once they end."}</p>
      )}
      {list && list.sessions.length > 0 && <Table sessions={list.sessions} />}
      {list && <Pager list={list} cursors={query.cursors} onChange={(cursors) => change({ cursors })} />}
    </section>
  );
}

function Table({ sessions }: { sessions: Session[] }) {
  return (
    <table class="history card">
      <thead>
        <tr>
          <th>Session</th>
          <th class="outcome">Status</th>
          <th class="figure extra">Actions</th>
          <th class="figure">Duration</th>
          <th class="figure">Cost</th>
          <th class="figure when">Started</th>
        </tr>
      </thead>
      <tbody>
        {sessions.map((session) => (
          <tr key={session.id}>
            <td>
              <a href={href({ session: session.id })}>
                <span class="thumbnail">
                  {session.image && <img src={imageURL(session, session.image, 160)} alt="" loading="lazy" />}
                </span>
                <strong class="clip">{sessionTitle(session)}</strong>
                <span class="clip soft">
                  {[session.source, withoutScheme(session.start_url), session.model].filter(Boolean).join(" · ")}
                </span>
              </a>
            </td>
            <td>
              <Status session={session} />
            </td>
            <td class="figure extra">{number(session.actions)}</td>
            <td class="figure">
              <Elapsed session={session} />
            </td>
            <td class={`figure ${session.cost_usd === undefined ? "extra" : ""}`}>{cost(session.cost_usd)}</td>
            <td class="figure when" title={moment(session.started)}>
              {ago(session.started)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Pager({
  list,
  cursors,
  onChange,
}: {
  list: SessionList;
  cursors: string[];
  onChange(cursors: string[]): void;
}) {
  const next = list.next_cursor;
  if (!next && cursors.length === 0) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span class="soft">
        Page {cursors.length + 1} of {number(Math.ceil(list.total / pageSize))}
      </span>
      <Button label="Newer" disabled={cursors.length === 0} onClick={() => onChange(cursors.slice(0, -1))} />
      <Button
        label="Older"
        disabled={!next || cursors.includes(next)}
        onClick={() => next && onChange([...cursors, next])}
      />
    </nav>
  );
}
