import { Button } from "../components/button.tsx";
import { Dialog } from "../components/dialog.tsx";

const KEYS = {
  Anywhere: {
    "Ctrl+K ⌘K": "Jump to a session or view",
    "/": "Search the transcripts",
    "1–8": "Go to a view",
    u: "Undo an archive or unarchive",
    "?": "Show these keys",
  },
  "Lists and sessions": {
    "j k": "Next or previous",
    "g G": "First or last",
    e: "Archive or unarchive",
    "# Delete": "Delete, after a look at the plan",
  },
  "In a list": { Enter: "Open", x: "Select", a: "Select all matching", Esc: "Clear the selection" },
  "In a session": {
    f: "Find in this session",
    "n N": "Next or previous match",
    o: "Unfold or fold all",
    Esc: "Back to the list",
  },
};

export function KeysDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} buttons={<Button onClick={onClose}>Close</Button>}>
      {Object.entries(KEYS).map(([place, keys]) => (
        <section key={place} className="keys">
          <h3>{place}</h3>
          <dl>
            {Object.entries(keys).map(([names, effect]) => (
              <div key={names}>
                <dt>{effect}</dt>
                <dd>
                  {names.split(" ").map((name) => (
                    <kbd key={name}>{name}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}
