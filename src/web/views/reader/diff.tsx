import { useMemo } from "react";
import { useModule } from "../../hooks/lazy-module.ts";
import { Code } from "./code.tsx";
import { useLongText } from "./long-text.tsx";
import { differ } from "./modules.ts";

const HEADING = /^(?:\*\*\* |@@)/;

function Line({ line }: { line: string }) {
  if (line.startsWith("+")) return <ins>{line}</ins>;
  if (line.startsWith("-")) return <del>{line}</del>;
  return <span className={HEADING.test(line) ? "diff-heading" : undefined}>{line || " "}</span>;
}

export function Patch({ text }: { text: string }) {
  const { shown, more } = useLongText(text.trimEnd());
  return (
    <div className="code diff">
      <pre>
        {shown.split("\n").map((line, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines never move
          <Line key={at} line={line} />
        ))}
      </pre>
      {more}
    </div>
  );
}

export function Diff({ before, after }: { before: string; after: string }) {
  const module = useModule(differ);
  const patch = useMemo(() => module?.lineDiff(before, after), [module, before, after]);
  return patch === undefined ? <Code text={after} /> : <Patch text={patch} />;
}
