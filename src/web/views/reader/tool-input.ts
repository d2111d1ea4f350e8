// Makes sense of a tool's input. It goes by the fields, not the tool's name, so it serves every agent.

export type Piece =
  | { kind: "code"; text: string; language?: string }
  | { kind: "prose" | "patch"; text: string }
  | { kind: "edit"; before: string; after: string };

export interface ToolInput {
  preview: string;
  pieces: Piece[];
  /** Whatever no piece shows. */
  fields: [name: string, value: string][];
}

type Fields = Record<string, unknown>;

const PREVIEW_FIELDS = [
  "command",
  "cmd",
  "file_path",
  "pattern",
  "path",
  "query",
  "url",
  "description",
  "prompt",
];
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;

const isText = (value: unknown): value is string => typeof value === "string";
const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isPatch = (value: unknown): value is string => isText(value) && value.startsWith("*** Begin Patch");
const isEdit = (value: unknown): value is Fields & { old_string: string; new_string: string } =>
  isFields(value) && isText(value.old_string) && isText(value.new_string);

const asText = (value: unknown) => (isText(value) ? value : JSON.stringify(value));

/** A command can be a list of words, often a shell and its script. */
function commandOf(value: unknown): string | null {
  if (!Array.isArray(value) || !value.every(isText)) return isText(value) ? value : null;
  return value.length === 3 && /^-l?c$/.test(value[1] ?? "") ? (value[2] as string) : value.join(" ");
}

/** Null for a field that is shown as a name and a value. */
function piecesOf(name: string, value: unknown, input: Fields): Piece[] | null {
  const edit = (one: { old_string: string; new_string: string }): Piece => ({
    kind: "edit",
    before: one.old_string,
    after: one.new_string,
  });
  const command = name === "command" || name === "cmd" ? commandOf(value) : null;
  if (isPatch(value)) return [{ kind: "patch", text: value }];
  if (command !== null) return [{ kind: "code", text: command, language: "bash" }];
  if (name === "old_string" && isEdit(input)) return [edit(input)];
  if (name === "new_string" && isEdit(input)) return [];
  if (name === "edits" && Array.isArray(value) && value.every(isEdit)) return value.map(edit);
  if (!isText(value)) {
    return typeof value === "object" && value !== null
      ? [{ kind: "code", text: JSON.stringify({ [name]: value }, null, 2), language: "json" }]
      : null;
  }
  if (name === "prompt" || name === "plan") return [{ kind: "prose", text: value }];
  if (name !== "content" && value.length < 500 && !value.includes("\n")) return null;
  return [
    {
      kind: "code",
      text: value,
      language: isText(input.file_path) ? input.file_path.split(/[./\\]/).at(-1) : undefined,
    },
  ];
}

function previewOf(input: Fields): string {
  const patch = Object.values(input).find(isPatch);
  if (patch) return Array.from(patch.matchAll(PATCHED_FILE), ([, path]) => path).join(", ");
  const known = PREVIEW_FIELDS.map((name) => commandOf(input[name])).find(Boolean);
  return known ?? Object.values(input).find(isText) ?? Object.keys(input).join(", ");
}

export function readToolInput(json: string | null): ToolInput {
  const parsed: unknown = JSON.parse(json ?? "null");
  const input = isFields(parsed) ? parsed : parsed === null ? {} : { input: parsed };
  const parts = Object.entries(input).map(([name, value]) => ({
    name,
    value,
    pieces: piecesOf(name, value, input),
  }));
  return {
    preview: previewOf(input),
    pieces: parts.flatMap(({ pieces }) => pieces ?? []),
    fields: parts.filter(({ pieces }) => pieces === null).map(({ name, value }) => [name, asText(value)]),
  };
}
