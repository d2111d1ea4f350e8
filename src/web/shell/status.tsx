import { useEffect } from "react";
import { Button } from "../components/button.tsx";
import { connection, syncProblem, syncProgress } from "../data/live.ts";
import { notice } from "../data/notices.ts";
import { useKeys } from "../hooks/use-keys.ts";

const NOTICE_MS = 5000;
const UNDO_MS = 20_000;
const STATES = { connecting: "Connecting", live: "Connected", lost: "Offline" };

export function LiveStatus() {
  const state = connection.useValue();
  const progress = syncProgress.useValue();
  const isSyncing = state === "live" && progress !== null && progress.scanned < progress.total;
  return (
    <span className={`live-status ${state}`}>
      {isSyncing ? `Sync ${Math.floor((100 * progress.scanned) / progress.total)}%` : STATES[state]}
    </span>
  );
}

export function Banner() {
  const isLost = connection.useValue() === "lost";
  const problem = syncProblem.useValue();
  if (!isLost && !problem) return null;
  return (
    <p className="banner" role="alert">
      {isLost ? (
        <>
          The connection is lost, so this may be out of date. It comes back by itself when{" "}
          <code>decant serve</code> is running.
        </>
      ) : (
        problem
      )}
    </p>
  );
}

export function Toast() {
  const current = notice.useValue();
  const dismiss = () => notice.set(null);
  function undo() {
    dismiss();
    current?.undo?.();
  }
  useKeys({ u: current?.undo && undo });
  useEffect(() => {
    if (!current || current.isError) return;
    const timer = setTimeout(() => notice.set(null), current.undo ? UNDO_MS : NOTICE_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div className="toasts" role="status">
      {current && (
        <div className={current.isError ? "toast error" : "toast"}>
          <span>{current.text}</span>
          {current.undo && <Button onClick={undo}>Undo</Button>}
          <Button kind="quiet" icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
