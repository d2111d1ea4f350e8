import { createStore } from "./store.ts";

const KEY = "decant.token";

export const access = createStore({ token: localStorage.getItem(KEY), isRefused: false });

export function saveToken(token: string): void {
  // A header cannot carry anything else, and fetch would fail as if the server were gone.
  const isSendable = /^[ -~]+$/.test(token);
  if (isSendable) localStorage.setItem(KEY, token);
  access.set({ token, isRefused: !isSendable });
}

/** Keeps the token out of the address bar, and so out of bookmarks and copied links. */
export function takeTokenFromAddress(): void {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token === null) return;
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
  if (token) saveToken(token);
}

// A restarted server opens a tab with its new token, which lets the older tabs back in.
window.addEventListener("storage", ({ key, newValue }) => {
  if (key === KEY) access.set({ token: newValue, isRefused: false });
});
