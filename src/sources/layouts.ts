import { claudeLayout } from "./claude/layout.ts";
import { codexLayout } from "./codex/layout.ts";
import type { Layout } from "./types.ts";

/** A file named by the user goes to the first layout that claims it. */
export const layouts: Layout[] = [codexLayout, claudeLayout];
