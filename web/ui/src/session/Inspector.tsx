import { useRef, useState } from "preact/hooks";
import { Button } from "../common/Button.tsx";
import { isBusy } from "../common/Status.tsx";
import { number } from "../format.ts";
import { Details, Overview } from "./Details.tsx";
import { isFailure } from "./Failure.tsx";
import { Filtered, Logs, Requests, Turns } from "./Lists.tsx";
import { hasFailed, isError } from "./trace.ts";
import type { View } from "./view.ts";

const roomyHeight = 760;
const names = ["Details", "Console", "Network", "Usage"] as const;
type Tab = (typeof names)[number];

export function Inspector(view: View) {
  const [tab, setTab] = useState<Tab>("Details");
  // While a task runs, or in a low window, the picture gets the room until there is something to inspect.
  const inspecting = useRef(false);
  inspecting.current ||= Boolean(view.cursor.row);
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? (inspecting.current || (!isBusy(view.session) && innerHeight >= roomyHeight));
  const [large, setLarge] = useState(false);
  const { logs, requests, turns, errors } = view.feed.trace;
  const counts = { Details: 0, Console: logs.length, Network: requests.length, Usage: 0 };
  const failures = { Details: 0, Console: errors.logs, Network: errors.requests, Usage: 0 };
  const { row } = view.cursor;
  const size = large ? "large" : row && isFailure(row) ? "explaining" : "";
  const tabs = names.filter((name) => name !== "Usage" || turns.length > 0);

  const show = (name: Tab) => {
    setTab(name);
    setOpen(true);
    document.getElementById(`tab-${name}`)?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    show(tabs.at((tabs.indexOf(tab) + by) % tabs.length) ?? tab);
  };

  return (
    <section class={`inspector ${open ? "open" : ""} ${size}`} aria-label="Inspector">
      <div class="tabs">
        <div role="tablist" onKeyDown={onKeyDown}>
          {tabs.map((name) => (
            <button
              type="button"
              role="tab"
              key={name}
              id={`tab-${name}`}
              aria-selected={name === tab}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => show(name)}
            >
              {name}
              {failures[name] > 0 ? (
                <span class="count bad" title="Errors">
                  {number(failures[name])}
                </span>
              ) : (
                counts[name] > 0 && <span class="count">{number(counts[name])}</span>
              )}
            </button>
          ))}
        </div>
        {open && (
          <Button
            look="bare"
            icon="enlarge"
            label={large ? "Make the inspector smaller" : "Enlarge the inspector"}
            onClick={() => setLarge(!large)}
          />
        )}
        <Button
          look="bare"
          icon="chevron"
          label={open ? "Hide the inspector" : "Show the inspector"}
          onClick={() => setOpen(!open)}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a panel that scrolls must be reachable by keyboard */}
      <div key={tab} class="scroll" role="tabpanel" aria-labelledby={`tab-${tab}`} tabIndex={0} hidden={!open}>
        {tab === "Details" && (row ? <Details {...view} row={row} /> : <Overview {...view} />)}
        {tab === "Console" && (
          <Filtered items={logs} textOf={(log) => log.text} isBad={isError} none="The page has logged nothing.">
            {(logs) => <Logs {...view} logs={logs} />}
          </Filtered>
        )}
        {tab === "Network" && (
          <Filtered
            items={requests}
            textOf={(r) => `${r.status} ${r.method} ${r.url}`}
            isBad={hasFailed}
            none="The page has made no requests."
          >
            {(requests) => <Requests {...view} requests={requests} />}
          </Filtered>
        )}
        {tab === "Usage" && <Turns {...view} turns={turns} />}
      </div>
    </section>
  );
}
