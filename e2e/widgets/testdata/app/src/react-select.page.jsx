import { createRoot } from "react-dom/client";
import Select from "react-select";
import AsyncSelect from "react-select/async";
import CreatableSelect from "react-select/creatable";
import { FRUIT, optionsOf, ROOMS, report, search } from "./state.js";

const fruit = optionsOf(FRUIT);

function Field({ name, label, as: Kind = Select, tied = true, ...props }) {
  const changed = (chosen) =>
    report(name, Array.isArray(chosen) ? chosen.map((one) => one.value) : (chosen?.value ?? null));
  return (
    <div className="field">
      <label htmlFor={tied ? name : undefined}>{label}</label>
      <Kind inputId={name} name={name} options={fruit} onChange={changed} {...props} />
    </div>
  );
}

createRoot(document.getElementById("app")).render(
  <>
    <Field name="fruit" label="Fruit" />
    <Field name="basket" label="Basket" isMulti />
    <Field name="salad" label="Salad" isMulti closeMenuOnSelect={false} />
    <Field name="juice" label="Juice" isSearchable={false} defaultValue={fruit[0]} />
    <Field name="remote" label="Imported fruit" as={AsyncSelect} options={undefined} loadOptions={search} />
    <Field name="tag" label="Tag" as={CreatableSelect} />
    <Field name="room" label="Room" options={optionsOf(ROOMS)} menuPortalTarget={document.body} />
    <Field name="dessert" label="Dessert" tied={false} placeholder="Choose a dessert" />
    <Field name="locked" label="Locked" isDisabled defaultValue={fruit[1]} />
    <button type="button" onClick={() => report("saved", true)}>
      Save
    </button>
  </>,
);
