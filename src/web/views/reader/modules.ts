import { lazyModule } from "../../hooks/lazy-module.ts";

export const markdown = lazyModule(() => import("./markdown.tsx"));
export const highlighter = lazyModule(() => import("./highlight.ts"));
export const differ = lazyModule(() => import("./line-diff.ts"));
