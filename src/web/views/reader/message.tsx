import { memo } from "react";
import { formatTime } from "../../../format.ts";
import type { Block, Message } from "../../../shapes.ts";
import { clockTime, compact, messageHref } from "../../labels.ts";
import { BlockView } from "./block.tsx";
import { BlockContext, useReading } from "./context.ts";

const hasContent = ({ block_type, text }: Block) =>
  !["text", "thinking", "other"].includes(block_type) || Boolean(text?.trim());

/** Such as reasoning that the agent recorded only in encrypted form. */
export const isBlank = (message: Message) => !message.is_compact_boundary && !message.blocks.some(hasContent);

/** What a person or the model said, as opposed to the steps in between. */
function voiceOf({ role, blocks, is_compact_summary }: Message): "prompt" | "reply" | "step" {
  const isSpeech = blocks.some(
    (block) => block.block_type === "text" && !block.is_injected && hasContent(block),
  );
  if (role === "assistant") return isSpeech ? "reply" : "step";
  const isPicture = blocks.every(({ block_type }) => block_type === "image");
  return role === "user" && !is_compact_summary && (isSpeech || isPicture) ? "prompt" : "step";
}

function compactionOf({ compact_trigger, compact_pre_tokens }: Message): string {
  const size = compact_pre_tokens ? `from ${compact(compact_pre_tokens)} tokens` : null;
  return ["Context compacted", compact_trigger, size].filter(Boolean).join(" · ");
}

interface Props {
  message: Message;
  /** The messages loaded with it, among which a result looks for its call. */
  page: Message[];
  isTarget: boolean;
}

export const MessageView = memo(({ message, page, isTarget }: Props) => {
  const { sessionId } = useReading();
  const { seq, timestamp } = message;
  if (isBlank(message)) return null;
  const voice = voiceOf(message);
  return (
    <article id={`message-${seq}`} className={`message ${voice} ${isTarget ? "target" : ""}`} tabIndex={-1}>
      <div className="message-body">
        {voice !== "step" && (
          <h2 className="author">{voice === "prompt" ? "User" : (message.model ?? "Assistant")}</h2>
        )}
        {message.is_compact_boundary && <p className="compaction">{compactionOf(message)}</p>}
        {message.blocks.filter(hasContent).map((block) => (
          <BlockContext key={block.ordinal} value={{ key: `${seq}.${block.ordinal}`, isTarget }}>
            <BlockView block={block} message={message} page={page} />
          </BlockContext>
        ))}
      </div>
      <a className="permalink" href={messageHref(sessionId, seq)} title={formatTime(timestamp)}>
        <span className="unseen">Link to message {seq}, </span>
        {clockTime(timestamp) || "#"}
      </a>
    </article>
  );
});
