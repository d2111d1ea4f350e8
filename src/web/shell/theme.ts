import { createStore } from "../data/store.ts";

const KEY = "decant.theme";
const THEMES = ["system", "light", "dark"];

export const theme = createStore(localStorage.getItem(KEY) ?? "system");

export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
}

export function nextTheme(): void {
  theme.set(THEMES[(THEMES.indexOf(theme.get()) + 1) % THEMES.length] as string);
  localStorage.setItem(KEY, theme.get());
  applyTheme();
}
