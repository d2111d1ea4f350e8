import { type ReactNode, useEffect, useRef } from "react";

/** Never given text from a transcript, since the browser keeps titles in its history. */
export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Decant`;
  }, [title]);
}

interface Props {
  title: string;
  about?: ReactNode;
  buttons?: ReactNode;
  /** For a view that scrolls a part of itself. */
  isFixed?: boolean;
  children: ReactNode;
}

export function Page({ title, about, buttons, isFixed, children }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useTitle(title);
  // So that the keys scroll the new view, and a screen reader starts at its top.
  useEffect(() => {
    if (!ref.current?.contains(document.activeElement)) ref.current?.focus();
  }, []);
  return (
    <div ref={ref} className={isFixed ? "page fixed" : "page"} tabIndex={-1}>
      <header className="page-header">
        <div>
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        {buttons && <div className="buttons">{buttons}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="card">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Figures({ figures }: { figures: [name: string, value: string, note: string][] }) {
  return (
    <dl className="figures">
      {figures.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className="figure">{value}</dd>
          <dd>{note}</dd>
        </div>
      ))}
    </dl>
  );
}
