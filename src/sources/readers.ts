import type { Tool } from "../shapes.ts";
import { claudeReader } from "./claude/reader.ts";
import { codexReader } from "./codex/reader.ts";
import type { Reader } from "./types.ts";

export const readers: Record<Tool, Reader> = { claude_code: claudeReader, codex: codexReader };
