const PATHS = {
  logo: "M9 3h6M10 3v6.5L4.5 17.5A2.3 2.3 0 0 0 6.4 21h11.2a2.3 2.3 0 0 0 1.9-3.5L14 9.5V3M6.5 15h11",
  sessions: "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
  archive: "M3 5h18v4H3zM5 9v10h14V9M10 13h4",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  usage: "M5 20v-7M10 20V5M15 20v-10M20 20v-4",
  storage: "M4 5h16v6H4zM4 13h16v6H4zM7.5 8h.01M7.5 16h.01",
  rules: "M4 5h16l-6 7.5V19l-4-2v-4.5z",
  key: "M3.5 15.5a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M11.3 12.3L20 4M16.5 7.5l3 3",
  tombstone: "M6 20V10a6 6 0 0 1 12 0v10M4 20h16M10 11h4M10 14.5h4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  back: "M19 12H5M11 6l-6 6 6 6",
  chevron: "M9 6l6 6-6 6",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  check: "M5 12.5l4.5 4.5L19 7.5",
  sync: "M20 5v5h-5M4 19v-5h5M19.5 10A8 8 0 0 0 5.5 7.5M4.5 14a8 8 0 0 0 14 2.5",
  theme: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 4v16M12 9l4.5-3.5M12 14l7.3-5.5M12 19l8-6",
  keyboard: "M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3h.01",
  info: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 11v5M12 8h.01",
  branch: "M6 4v7a4 4 0 0 0 4 4h9M15 11l4 4-4 4",
  unfold: "M8 9l4-4 4 4M8 15l4 4 4-4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
