// Each page writes what its library has told it at the foot of the page, as name=JSON; for the tests to expect.
import "./page.css";

const state = new Map();

export function report(name, value) {
  state.set(name, `${name}=${JSON.stringify(value)};`);
  document.getElementById("state").textContent = [...state.values()].join(" ");
}

export const FRUIT = ["Apple", "Banana", "Cherry", "Grape", "Grapefruit", "Mango"];
export const ROOMS = Array.from({ length: 200 }, (_, index) => `Room ${index + 1}`);
export const PEOPLE = [
  { name: "Ana Silva", team: "Sales", hours: 30 },
  { name: "Ben Okafor", team: "Support", hours: 25 },
  { name: "Chen Wei", team: "Sales", hours: 40 },
];

/** Options whose values differ from their labels. */
export const optionsOf = (labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));

/** Answers late, as a server would. */
export const search = (words) =>
  new Promise((resolve) => {
    const found = FRUIT.filter((fruit) => words && fruit.toLowerCase().includes(words.toLowerCase()));
    setTimeout(resolve, 300, optionsOf(found));
  });
