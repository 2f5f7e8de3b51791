const circle = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";

// Strokes on a 24 by 24 grid.
const paths = {
  alert: "M12 4 2.5 20h19zM12 10v4M12 17v.01",
  blocked: `${circle}M5.7 5.7l12.6 12.6`,
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m6 9 6 6 6-6",
  click: "m5 4 5.5 16 2.5-7 7-2.5z",
  clock: `${circle}M12 7v5l3 2`,
  cross: "m6 6 12 12M18 6 6 18",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  drag: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  enlarge: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M15 12a3 3 0 1 1-6 0 3 3 0 0 1 6 0",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  globe: `${circle}M3 12h18M12 3c-5.5 5-5.5 13 0 18 5.5-5 5.5-13 0-18`,
  hand: "M8 14V6a1.5 1.5 0 0 1 3 0v5V4.5a1.5 1.5 0 0 1 3 0V11 6a1.5 1.5 0 0 1 3 0v6-3a1.5 1.5 0 0 1 3 0v5c0 9-10 9-13 4l-3-4.5C3.5 12 5.5 11 8 14",
  info: `${circle}M12 11v5M12 8v.01`,
  keys: "M3 6h18v12H3zM7 10h.01M11 10h.01M15 10h2M8 14h8",
  link: "m9 15 6-6M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  message: "M4 5h16v11H10l-6 4z",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
  network: "M7 20V4M3 8l4-4 4 4M17 4v16m-4-4 4 4 4-4",
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15L19 12z",
  plus: "M12 5v14M5 12h14",
  power: "M12 3v9M7 6a8 8 0 1 0 10 0",
  record: `${circle}M14.5 12a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0M12 12v.01`,
  retry: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .3 5",
  scroll: "M6 9a6 6 0 0 1 12 0v6a6 6 0 0 1-12 0zM12 7v4",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5 20 20",
  send: "M12 19V5m-6 6 6-6 6 6",
  shield: "M12 3 4.5 6v6c0 5 4 7.5 7.5 9 3.5-1.5 7.5-4 7.5-9V6z",
  spark: "M12 3c1 6 3 8 9 9-6 1-8 3-9 9-1-6-3-8-9-9 6-1 8-3 9-9",
  step: "M5 5v14l10-7zM19 5v14",
  stop: "M7 7h10v10H7z",
  sun: "M16 12a4 4 0 1 1-8 0 4 4 0 0 1 8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6 19 19M5 19l1.4-1.4M17.6 6.4 19 5",
  target: "M19 12a7 7 0 1 1-14 0 7 7 0 0 1 14 0M12 2v6M12 16v6M2 12h6M16 12h6",
  terminal: "m5 7 5 5-5 5M12 18h7",
  thought: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  type: "M5 7V5h14v2M12 5v14M9 19h6",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} fill={name === "stop" ? "currentColor" : undefined} />
    </svg>
  );
}
