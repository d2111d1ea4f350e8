import { useModule } from "../../hooks/lazy-module.ts";
import { useLongText } from "./long-text.tsx";
import { markdown } from "./modules.ts";

export function Prose({ text }: { text: string }) {
  const { shown, more } = useLongText(text);
  const Markdown = useModule(markdown)?.Markdown;
  return (
    <div className="prose">
      {Markdown ? <Markdown text={shown} /> : <p className="plain-text">{shown}</p>}
      {more}
    </div>
  );
}
