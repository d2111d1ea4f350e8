import { type RefObject, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../components/button.tsx";
import { PRIVATE_INPUT } from "../../components/fields.tsx";
import { reportError } from "../../data/notices.ts";
import { useKeys } from "../../hooks/use-keys.ts";
import { useReading } from "./context.ts";
import { findMessage } from "./find-message.ts";
import { useMarks } from "./use-marks.ts";

interface Props {
  count: number;
  scroller: RefObject<HTMLElement | null>;
  current: () => number;
  onFound: (seq: number) => void;
}

/** The browser's own find sees only the messages that are drawn. */
export function Find({ count, scroller, current, onFound }: Props) {
  const { sessionId } = useReading();
  const [typed, setTyped] = useState<string | null>(null);
  const [sought, setSought] = useState("");
  const [status, setStatus] = useState("");
  const input = useRef<HTMLInputElement>(null);
  const running = useRef<AbortController>(null);
  const lastFound = useRef<number>(null);
  useMarks(scroller, sought);
  useEffect(() => () => running.current?.abort(), []);

  async function find(direction: 1 | -1) {
    if (!typed) return;
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    const from = typed === sought && lastFound.current !== null ? lastFound.current + direction : current();
    if (typed !== sought) lastFound.current = null;
    setSought(typed);
    setStatus("Looking…");
    try {
      const seq = await findMessage({ sessionId, count, text: typed, from, direction, signal });
      lastFound.current = seq;
      setStatus(seq === null ? "Not found" : "");
      if (seq === null) return;
      input.current?.blur();
      onFound(seq);
    } catch (error) {
      if (signal.aborted) return;
      setStatus("");
      reportError(error as Error);
    }
  }
  function open() {
    flushSync(() => setTyped(typed ?? ""));
    input.current?.select();
  }
  function retype(text: string | null) {
    running.current?.abort();
    setTyped(text);
    setSought("");
    setStatus("");
  }
  function close() {
    retype(null);
    scroller.current?.focus();
  }
  useKeys({ f: open, n: () => find(1), N: () => find(-1), Escape: typed === null ? undefined : close });

  if (typed === null)
    return <Button kind="quiet" icon="search" label="Find in this session" onClick={open} />;
  return (
    <>
      <input
        ref={input}
        aria-label="Find in this session"
        placeholder="Find in this session"
        {...PRIVATE_INPUT}
        value={typed}
        onChange={(event) => retype(event.target.value)}
        onKeyDown={({ key, shiftKey, nativeEvent }) => {
          if (nativeEvent.isComposing) return;
          if (key === "Enter") void find(shiftKey ? -1 : 1);
          if (key === "Escape") close();
        }}
      />
      <span role="status">{status}</span>
      <Button kind="quiet" icon="up" label="Previous match" onClick={() => find(-1)} />
      <Button kind="quiet" icon="down" label="Next match" onClick={() => find(1)} />
      <Button kind="quiet" icon="close" label="Stop finding" onClick={close} />
    </>
  );
}
