import { useState } from "react";
import { reportError } from "../data/notices.ts";
import { Button } from "./button.tsx";

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  return (
    <Button
      kind="quiet"
      className="copy"
      icon={isCopied ? "check" : "copy"}
      label={isCopied ? "Copied" : label}
      onClick={() => copy().catch(reportError)}
    />
  );
}
