import { createStore } from "./store.ts";

interface Notice {
  text: string;
  isError?: boolean;
  undo?: () => void;
}

export const notice = createStore<Notice | null>(null);

export const reportError = (error: Error) => notice.set({ text: error.message, isError: true });
