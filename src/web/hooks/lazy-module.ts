import { useEffect } from "react";
import { reportError } from "../data/notices.ts";
import { createStore } from "../data/store.ts";

/** A heavy module, null until it has loaded. Suspense would hold it back for 300 ms after a fallback. */
export function lazyModule<T>(importer: () => Promise<T>) {
  const loaded = createStore<T | null>(null);
  let loading: Promise<void> | undefined;
  function load(): Promise<void> {
    loading ??= importer().then(loaded.set, () =>
      reportError(
        new Error("A part of the page did not load, so some text is shown plain. Reload to try again."),
      ),
    );
    return loading;
  }
  return { load, loaded };
}

export function useModule<T>({ load, loaded }: ReturnType<typeof lazyModule<T>>): T | null {
  useEffect(() => void load(), [load]);
  return loaded.useValue();
}
