import { type ReactNode, use, useState } from "react";
import { Icon } from "../../components/icon.tsx";
import { BlockContext, useReading } from "./context.ts";
import { readable } from "./long-text.tsx";

const PREVIEW_LENGTH = 200;

interface Props {
  name: string;
  kind: "call" | "result" | "failed" | "aside";
  preview: string;
  note?: string;
  /** Drawn only while open. */
  children: ReactNode;
}

export function Fold({ name, kind, preview, note, children }: Props) {
  const { isAllOpen, choices } = useReading();
  const { key, isTarget } = use(BlockContext);
  const [, render] = useState({});
  const isOpen = choices.get(key) ?? (isAllOpen || isTarget);
  function toggle() {
    choices.set(key, !isOpen);
    render({});
  }
  return (
    <div className={`fold ${kind}`}>
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        <Icon name="chevron" />
        <span className="fold-name clip">{name}</span>
        <span className="fold-preview clip">{!isOpen && readable(preview.slice(0, PREVIEW_LENGTH))}</span>
        {note && <span className="fold-note">{note}</span>}
      </button>
      {isOpen && <div className="fold-body">{children}</div>}
    </div>
  );
}
