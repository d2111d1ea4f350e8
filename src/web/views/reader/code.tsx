import { useDeferredValue, useMemo } from "react";
import { CopyButton } from "../../components/copy-button.tsx";
import { useModule } from "../../hooks/lazy-module.ts";
import { useLongText } from "./long-text.tsx";
import { highlighter } from "./modules.ts";

function Highlighted({ text, language }: { text: string; language: string }) {
  // Colours change no height, so they can wait for a quiet frame.
  const module = useDeferredValue(useModule(highlighter), null);
  const html = useMemo(() => module?.highlight(text, language), [module, text, language]);
  // biome-ignore lint/security/noDangerouslySetInnerHtml: highlight.js escapes the text, and adds only spans
  return html ? <code dangerouslySetInnerHTML={{ __html: html }} /> : <code>{text}</code>;
}

export function Code({ text, language }: { text: string; language?: string }) {
  const { shown, more } = useLongText(text);
  return (
    <div className="code">
      <pre>{language ? <Highlighted text={shown} language={language} /> : <code>{shown}</code>}</pre>
      <CopyButton text={text} label="Copy" />
      {more}
    </div>
  );
}
