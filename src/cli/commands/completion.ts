import { invalid } from "../../errors.ts";
import type { Command } from "../command.ts";
import { readGrammar } from "../completion/grammar.ts";
import { SCRIPTS } from "../completion/scripts.ts";

const SHELLS = [...SCRIPTS.keys()].join(", ");

export const completion: Command = {
  arguments: "<shell>",
  summary: `Print a completion script: ${SHELLS}`,
  examples: [
    "decant completion bash > ~/.local/share/bash-completion/completions/decant",
    "decant completion zsh > ~/.zfunc/_decant",
    "decant completion fish > ~/.config/fish/completions/decant.fish",
  ],

  async run(app) {
    const [shell = ""] = app.words;
    const scriptOf = SCRIPTS.get(shell);
    if (!scriptOf) throw invalid(`the shell must be one of ${SHELLS}, not "${shell}"`);
    app.print(scriptOf(await readGrammar()));
  },
};
