import { useState } from "preact/hooks";
import { Button } from "../common/Button.tsx";
import { submitOnEnter } from "../common/forms.ts";
import { Icon } from "../common/Icon.tsx";
import { toneOf } from "../common/Status.tsx";
import { words } from "../format.ts";
import { href } from "../route.ts";
import type { EditorState, Offer } from "../wire.ts";
import type { Editor } from "./editor.ts";
import { StepList, Told } from "./StepList.tsx";

interface Props {
  editor: Editor;
  /** Whether this viewer has the page's mouse and keys. */
  held: boolean;
  takeOver(): void;
  typeSecret(name: string): void;
  finish(): void;
}

/** A test's steps beside its page, to record, try and change. */
export function EditorPanel({ editor, held, takeOver, typeSecret, finish }: Props) {
  const { state, pointing, pointed } = editor;
  const recording = state.recording && held;
  const toggleRecording = () => {
    if (!recording && !held) takeOver();
    editor.setPointing(false);
    editor.send("recording", { on: !recording }, "PUT");
  };
  return (
    <section class="editor" aria-label="Test file">
      <div class="editor-tools">
        <Button
          icon="record"
          label="Record"
          hint="Turn what you do into steps"
          pressed={recording}
          onClick={toggleRecording}
        />
        <Button
          icon="target"
          label="Expect"
          hint="Point at something on the page to expect it"
          pressed={pointing}
          onClick={() => editor.setPointing(!pointing)}
        />
        <span class="clip soft" title={state.file}>
          {state.file.split(/[\\/]/).at(-1)}
        </span>
      </div>
      <StepList editor={{ ...editor, state: { ...state, recording } }} />
      {pointing && !pointed && <p class="offers soft">Click what you expect to see.</p>}
      {pointed && <Offers editor={editor} title={pointed.element} offers={pointed.offers} />}
      {!pointing && state.writes && <Offers editor={editor} title="The last step sent" offers={state.writes} />}
      {recording && !pointing && state.secrets && <Secrets names={state.secrets} type={typeSecret} />}
      <TryBox editor={editor} />
      <Footer editor={editor} finish={finish} />
    </section>
  );
}

function Offers({ editor, title, offers }: { editor: Editor; title: string; offers: Offer[] }) {
  const add = async (text: string) => {
    editor.setPointing(false);
    await editor.send("steps", { text, try: true });
  };
  return (
    <section class="offers" aria-labelledby="offers">
      <h2 id="offers" class="clip">
        {title}
      </h2>
      {offers.map(({ label, step }) => (
        <button type="button" key={step} disabled={editor.busy} onClick={() => add(step)}>
          <Icon name="plus" />
          <span class="clip">{label}</span>
          <code>{step}</code>
        </button>
      ))}
    </section>
  );
}

function Secrets({ names, type }: { names: string[]; type(name: string): void }) {
  return (
    <p class="secrets soft">
      Type a secret:
      {names.map((name) => (
        // The focus stays on the page, where the secret goes.
        <button type="button" key={name} onMouseDown={(event) => event.preventDefault()} onClick={() => type(name)}>
          {name}
        </button>
      ))}
    </p>
  );
}

function TryBox({ editor }: { editor: Editor }) {
  const [text, setText] = useState("");
  const outcome = editor.outcome?.about === "box" && editor.outcome.text === text ? editor.outcome : undefined;
  const ready = text.trim() !== "" && !editor.busy;
  const attempt = (event: Event) => {
    event.preventDefault();
    if (ready) editor.sendAbout("box", "try", { text });
  };
  const add = async () => {
    if (await editor.sendAbout("box", "steps", { text })) setText("");
  };
  return (
    <form class="try" onSubmit={attempt}>
      <textarea
        aria-label="A step to try"
        placeholder="click: Sign in"
        rows={text.split("\n").length}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={submitOnEnter}
      />
      <Button label="Try" hint="Run it on the page (Enter)" disabled={!ready} />
      <Button label="Add" hint="Add it to the steps, without running it" disabled={!ready} onClick={add} />
      {outcome && <Told outcome={outcome} />}
    </form>
  );
}

function Footer({ editor, finish }: { editor: Editor; finish(): void }) {
  const { run, saved, steps, unset } = editor.state;
  const leave = () => {
    if (saved || confirm("These steps are not saved. Finish, and keep them in a file beside the test?")) finish();
  };
  return (
    <div class="editor-foot">
      {run && <RunResult run={run} stale={!saved} />}
      {run && unset && <p class="soft">Later runs need {unset.join(" and ")} in the environment.</p>}
      <div class="answers">
        <span class="soft">{saved ? steps.length > 0 && "Saved" : "Not saved"}</span>
        <Button once label="Finish" hint="Close the browser" onClick={leave} />
        <Button
          look="primary"
          icon="play"
          label={saved && steps.length > 0 ? "Run the test" : "Save and run"}
          hint="Run the file from its start, in a fresh browser"
          disabled={run?.status === "running" || steps.length === 0}
          onClick={() => editor.send("save")}
        />
      </div>
    </div>
  );
}

function RunResult({
  run: { status, session, detail },
  stale,
}: {
  run: NonNullable<EditorState["run"]>;
  stale: boolean;
}) {
  const running = status === "running";
  return (
    <div class={`remark run ${running ? "busy" : stale ? "plain" : toneOf(status)}`} role="status">
      <strong>{running ? "Running the test…" : `${words(status)}${stale ? ", before these changes" : ""}`}</strong>
      {session && (
        <a href={href({ session })} target="_blank" rel="noreferrer">
          See the run
        </a>
      )}
      {detail && <p>{detail}</p>}
    </div>
  );
}
