// What a view shows in place of its content.
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <span className="state-icon">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ text = "Loading…" }: { text?: string }) {
  return (
    <div className="state loading" role="status">
      <span className="spinner" />
      {text}
    </div>
  );
}

export function Callout({ tone, children }: { tone: "warning" | "error"; children: ReactNode }) {
  return (
    <div className={`callout ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

export const ErrorNote = ({ error }: { error: Error | null }) =>
  error && <Callout tone="error">{error.message}</Callout>;

export function Failure({ query }: { query: { error: Error | null; refetch: () => unknown } }) {
  return (
    <div className="failure" role="alert">
      <Empty icon="warning" title="This could not be loaded">
        <p>{query.error?.message}</p>
        <Button onClick={() => query.refetch()}>Try again</Button>
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  query: Pick<UseQueryResult<T>, "data" | "error"> & { refetch: () => unknown };
  loading?: string;
  children: (data: T) => ReactNode;
}

/** What was read last stays on screen when a later read fails. */
export function Loaded<T>({ query, loading, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure query={query} /> : <Loading text={loading} />;
}
