import { useMemo } from "react";
import { Link } from "wouter";
import { plural } from "../../../format.ts";
import type { Block, Message } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Icon } from "../../components/icon.tsx";
import { titleOf } from "../../labels.ts";
import { Code } from "./code.tsx";
import { useReading } from "./context.ts";
import { Diff, Patch } from "./diff.tsx";
import { Fold } from "./fold.tsx";
import { Prose } from "./prose.tsx";
import { type Piece, readToolInput } from "./tool-input.ts";

const toolName = (name: string | null) => inertLine(name ?? "Tool").replace(/^mcp__(.+?)__/, "$1 · ");

function PieceView({ piece }: { piece: Piece }) {
  if (piece.kind === "edit") return <Diff before={piece.before} after={piece.after} />;
  if (piece.kind === "code") return <Code text={piece.text} language={piece.language} />;
  return piece.kind === "patch" ? <Patch text={piece.text} /> : <Prose text={piece.text} />;
}

export function ToolCall({ block }: { block: Block }) {
  const { preview, pieces, fields } = useMemo(() => readToolInput(block.tool_input), [block.tool_input]);
  const spawned = useReading().subagents.find(
    ({ spawn_tool_use_id }) => spawn_tool_use_id !== null && spawn_tool_use_id === block.tool_use_id,
  );
  return (
    <>
      <Fold name={toolName(block.tool_name)} kind="call" preview={preview}>
        {fields.length > 0 && (
          <dl className="tool-fields">
            {fields.map(([name, value]) => (
              <div key={name}>
                <dt>{inertLine(name)}</dt>
                <dd>{inertLine(value)}</dd>
              </div>
            ))}
          </dl>
        )}
        {pieces.map((piece, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: pieces never move
          <PieceView key={at} piece={piece} />
        ))}
        {fields.length + pieces.length === 0 && <p className="muted">No input.</p>}
      </Fold>
      {spawned && (
        <Link className="spawned" href={`/sessions/${spawned.summary.id}`}>
          <Icon name="branch" />
          <span className="clip">Subagent: {titleOf(spawned.summary.title)}</span>
        </Link>
      )}
    </>
  );
}

export function ToolResult({ block, page }: { block: Block; page: Message[] }) {
  const text = block.tool_result ?? "";
  const lines = useMemo(() => text.trimEnd().split("\n").length, [text]);
  const call = page
    .flatMap(({ blocks }) => blocks)
    .find(({ block_type, tool_use_id }) => block_type === "tool_use" && tool_use_id === block.tool_use_id);
  const outcome = block.is_error ? "error" : "result";
  return (
    <Fold
      name={`${toolName(call?.tool_name ?? null)} ${outcome}`}
      kind={block.is_error ? "failed" : "result"}
      preview={text}
      note={lines > 1 ? plural(lines, "line") : undefined}
    >
      {text ? <Code text={text} /> : <p className="muted">No output.</p>}
    </Fold>
  );
}
