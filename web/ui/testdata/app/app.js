let sent = Promise.resolve();
const report = (line) => {
  sent = sent.then(() => fetch("received", { method: "POST", body: line }));
};

for (const type of ["click", "dblclick", "contextmenu"]) {
  addEventListener(type, ({ target }) => report(`${type} ${target.id};`));
}
addEventListener("input", ({ target }) => report(`${target.id}=${target.value};`));
addEventListener("keydown", ({ key }) => key === "Enter" && report("Enter;"));
addEventListener("wheel", ({ deltaY }) => report(`wheel ${deltaY > 0 ? "down" : "up"};`));

let pressed;
addEventListener("mousedown", ({ target }) => {
  pressed = target;
});
addEventListener("mouseup", ({ target }) => target !== pressed && report(`drag ${pressed.id} to ${target.id};`));

new EventSource("paint").onmessage = ({ data }) => {
  document.body.style.background = data;
};
