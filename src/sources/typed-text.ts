const COMMAND = /^\s*<(?:command-(?:name|message)|bash-input|user_shell_command)>/;

function inside(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start === -1 ? -1 : text.indexOf(`</${tag}>`, start);
  return end === -1 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** The agents record a slash or shell command inside tags. This gives it back as the user typed it. */
export function asTyped(text: string): string {
  if (!COMMAND.test(text)) return text;
  const slash = inside(text, "command-name");
  if (slash) return `${slash} ${inside(text, "command-args") ?? ""}`.trim();
  const shell = inside(text, "bash-input") ?? inside(text, "command");
  return shell ? `! ${shell}\n${inside(text, "result") ?? ""}`.trim() : text;
}
