import { createContext, use } from "react";
import type { Stub } from "../../../shapes.ts";

export interface Reading {
  sessionId: number;
  subagents: Stub[];
  isAllOpen: boolean;
  /** What was folded or unfolded by hand. Kept here, since a message unmounts when it scrolls away. */
  choices: Map<string, boolean>;
}

export const ReadingContext = createContext<Reading | null>(null);

export const useReading = () => use(ReadingContext) as Reading;

/** Names the block being drawn, and says whether a link led to its message. */
export const BlockContext = createContext({ key: "", isTarget: false });
