import * as UI from "@headlessui/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { FRUIT, ROOMS, report } from "./state.js";
import "./headless-ui.css";

function useReported(name, first) {
  const [value, setValue] = useState(first);
  const change = (next) => {
    setValue(next);
    report(name, next);
  };
  return [value, change];
}

function Listbox({ name, label, multiple }) {
  const [value, setValue] = useReported(name, multiple ? [] : "Apple");
  return (
    <UI.Field className="field">
      <UI.Label>{label}</UI.Label>
      <UI.Listbox name={name} value={value} onChange={setValue} multiple={multiple}>
        <UI.ListboxButton>{[value].flat().join(", ") || "None"}</UI.ListboxButton>
        <UI.ListboxOptions anchor="bottom start">
          {FRUIT.map((fruit) => (
            <UI.ListboxOption key={fruit} value={fruit}>
              {fruit}
            </UI.ListboxOption>
          ))}
        </UI.ListboxOptions>
      </UI.Listbox>
    </UI.Field>
  );
}

function Combobox({ name, label, all, virtual }) {
  const [value, setValue] = useReported(name, null);
  const [words, setWords] = useState("");
  const fitting = all.filter((one) => one.toLowerCase().includes(words.toLowerCase()));
  const option = (one) => (
    <UI.ComboboxOption key={one} value={one}>
      {one}
    </UI.ComboboxOption>
  );
  return (
    <UI.Field className="field">
      <UI.Label>{label}</UI.Label>
      <UI.Combobox
        value={value}
        onChange={setValue}
        onClose={() => setWords("")}
        virtual={virtual ? { options: fitting } : null}
      >
        <UI.ComboboxInput onChange={(event) => setWords(event.target.value)} />
        <UI.ComboboxButton>▾</UI.ComboboxButton>
        <UI.ComboboxOptions anchor="bottom start">
          {virtual ? (row) => option(row.option) : fitting.map(option)}
        </UI.ComboboxOptions>
      </UI.Combobox>
    </UI.Field>
  );
}

function Toggle({ name, label, as: Kind }) {
  const [checked, setChecked] = useReported(name, false);
  return (
    <UI.Field className="field">
      <Kind name={name} checked={checked} onChange={setChecked} />
      <UI.Label>{label}</UI.Label>
    </UI.Field>
  );
}

function Page() {
  const [plan, setPlan] = useReported("plan", "Free");
  const [asking, setAsking] = useState(false);
  const confirm = () => {
    report("deleted", true);
    setAsking(false);
  };
  return (
    <>
      <Listbox name="fruit" label="Fruit" />
      <Listbox name="basket" label="Basket" multiple />
      <Combobox name="juice" label="Juice" all={FRUIT} />
      <Combobox name="room" label="Room" all={ROOMS} virtual />
      <Toggle name="alerts" label="Email alerts" as={UI.Switch} />
      <Toggle name="terms" label="Accept the terms" as={UI.Checkbox} />
      <UI.RadioGroup value={plan} onChange={setPlan} aria-label="Plan" className="field">
        {["Free", "Team"].map((one) => (
          <UI.Field key={one}>
            <UI.Radio value={one} />
            <UI.Label>{one}</UI.Label>
          </UI.Field>
        ))}
      </UI.RadioGroup>
      <UI.Menu>
        <UI.MenuButton>Options</UI.MenuButton>
        <UI.MenuItems anchor="bottom start">
          <UI.MenuItem>
            <button type="button" onClick={() => report("menu", "duplicate")}>
              Duplicate
            </button>
          </UI.MenuItem>
        </UI.MenuItems>
      </UI.Menu>
      <button type="button" onClick={() => setAsking(true)}>
        Delete
      </button>
      <button type="button" onClick={() => report("saved", true)}>
        Save
      </button>
      <UI.TabGroup onChange={(index) => report("tab", index)}>
        <UI.TabList>
          <UI.Tab>Recent</UI.Tab>
          <UI.Tab>Popular</UI.Tab>
        </UI.TabList>
        <UI.TabPanels>
          <UI.TabPanel>Newest posts</UI.TabPanel>
          <UI.TabPanel>Best posts</UI.TabPanel>
        </UI.TabPanels>
      </UI.TabGroup>
      <UI.Dialog open={asking} onClose={setAsking} style={{ position: "relative", zIndex: 9 }}>
        <div className="backdrop">
          <UI.DialogPanel className="panel">
            <UI.DialogTitle>Delete this account?</UI.DialogTitle>
            <button type="button" onClick={confirm}>
              Delete
            </button>
          </UI.DialogPanel>
        </div>
      </UI.Dialog>
    </>
  );
}

createRoot(document.getElementById("app")).render(<Page />);
