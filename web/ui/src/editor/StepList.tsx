import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../common/Button.tsx";
import { Fact } from "../common/Fact.tsx";
import { submitOnEnter } from "../common/forms.ts";
import { Icon } from "../common/Icon.tsx";
import { toneOf } from "../common/Status.tsx";
import { duration } from "../format.ts";
import type { EditorStep } from "../wire.ts";
import type { Editor, Outcome } from "./editor.ts";

export function StepList({ editor }: { editor: Editor }) {
  const { steps, at, recording } = editor.state;
  const list = useRef<HTMLOListElement>(null);
  const place = useRef<HTMLLIElement>(null);
  // scrollIntoView would also scroll the page, away from the picture, on a narrow screen.
  useLayoutEffect(() => {
    const [box, line] = [list.current?.getBoundingClientRect(), place.current?.getBoundingClientRect()];
    if (list.current && box && line) list.current.scrollTop += Math.max(0, line.bottom - box.bottom);
  }, [at, steps[at - 1]?.text, editor.pointed, editor.state.writes?.length, editor.state.run?.status]);
  const line = (step: EditorStep) => <Line key={step.id} step={step} editor={editor} />;
  return (
    <ol class="steps scroll" ref={list} aria-label="Steps">
      {steps.slice(0, at).map(line)}
      <li ref={place} class={`next ${recording ? "recording" : ""}`}>
        {recording ? "Use the page. Steps appear here." : "New steps go here"}
      </li>
      {steps.slice(at).map(line)}
    </ol>
  );
}

function Line({ step, editor }: { step: EditorStep; editor: Editor }) {
  const [editing, setEditing] = useState(false);
  const route = `steps/${step.id}`;
  const tone = toneOf(step.status);
  const fromToday = step.from_today;
  const [, verb, rest] = /^(\w*:?)(.*)$/s.exec(step.text) ?? [];
  return (
    <li class={`step ${tone}`}>
      <span class="result" role="img" aria-label={step.status ?? "not tried"}>
        {step.status && <Icon name={tone === "bad" ? "cross" : "check"} />}
      </span>
      {editing ? (
        <Edit step={step} editor={editor} close={() => setEditing(false)} />
      ) : (
        <>
          <code>
            <b>{verb}</b>
            {rest}
          </code>
          <div class="step-tools">
            <Button
              look="bare"
              icon="play"
              label="Try this step"
              disabled={editor.busy}
              onClick={() => editor.sendAbout(step.id, `${route}/try`, {})}
            />
            <Button look="bare" icon="edit" label="Edit this step" onClick={() => setEditing(true)} />
            <Button
              once
              look="bare"
              icon="trash"
              label="Delete this step"
              onClick={() => editor.send(route, undefined, "DELETE")}
            />
          </div>
        </>
      )}
      {step.unproven && (
        <p class="remark warn">This element cannot be told apart from others. Give it a label or a data-testid.</p>
      )}
      {fromToday && !editing && (
        <p class="remark busy advice">
          This date will soon be past.
          <Button
            once
            label={`Use ${fromToday.label}`}
            onClick={() => editor.sendAbout(step.id, route, { text: fromToday.step }, "PUT")}
          />
        </p>
      )}
      {editor.outcome?.about === step.id && <Told outcome={editor.outcome} />}
    </li>
  );
}

function Edit({ step, editor, close }: { step: EditorStep; editor: Editor; close(): void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const submit = async (event: Event) => {
    event.preventDefault();
    const text = box.current?.value ?? "";
    if (text === step.text || (await editor.sendAbout(step.id, `steps/${step.id}`, { text }, "PUT"))) close();
  };
  return (
    <form class="step-form" onSubmit={submit}>
      <textarea
        ref={box}
        aria-label="Step"
        rows={step.text.split("\n").length}
        spellcheck={false}
        defaultValue={step.text}
        onKeyDown={(event) => (event.key === "Escape" ? close() : submitOnEnter(event))}
      />
      <div class="answers">
        <Button label="Cancel" onClick={close} />
        <Button look="primary" label="Change" />
      </div>
    </form>
  );
}

export function Told({ outcome: { verdict, error } }: { outcome: Outcome }) {
  const failure = verdict?.failure;
  return (
    <div class={`remark ${error || failure ? "bad" : "good"}`} role="status">
      <p>{error ?? failure?.message ?? `It passed in ${duration(verdict?.duration_ms ?? 0)}.`}</p>
      {failure && (
        <dl class="facts">
          <Fact name="Expected" value={failure.expected} />
          <Fact name="Seen" value={failure.seen} />
          <Fact name="Nearest" value={failure.nearest} />
          <Fact name="Candidates" value={failure.candidates?.join("\n")} />
          <Fact name="Hint" value={failure.hint} />
        </dl>
      )}
    </div>
  );
}
