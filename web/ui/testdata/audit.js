// F9 runs axe-core on the page as it is, and logs every finding of any impact.
addEventListener(
  "keydown",
  async (event) => {
    if (event.key !== "F9") return;
    event.stopPropagation();
    const { violations } = await axe.run();
    for (const { id, impact, nodes } of violations) {
      for (const { target, failureSummary } of nodes) {
        console.log(`axe: violation ${id} (${impact}) at ${target}: ${failureSummary.replace(/\s+/g, " ")}`);
      }
    }
    console.log("axe: done");
  },
  true,
);
