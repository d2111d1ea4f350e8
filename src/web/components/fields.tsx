import { type ReactNode, useId } from "react";
import { inertLine } from "../../text.ts";

export type Option = [value: string, name: string];

interface SelectProps {
  label: string;
  value: string | undefined;
  /** The name of the empty choice. */
  any: string;
  options: Option[];
  onChange: (value: string) => void;
}

export function Select({ label, value = "", any, options, onChange }: SelectProps) {
  // A value from the address is shown even when no session has it.
  const isListed = value === "" || options.some(([one]) => one === value);
  const all: Option[] = [["", any], ...(isListed ? [] : [[value, value] as Option]), ...options];
  return (
    <select
      aria-label={label}
      className={value && "set"}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      {all.map(([one, name]) => (
        <option key={one} value={one}>
          {inertLine(name)}
        </option>
      ))}
    </select>
  );
}

interface CheckProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span>{children}</span>
    </label>
  );
}

interface SegmentsProps<T> {
  label: string;
  value: T;
  names: Record<T & string, string>;
  onChange: (value: T) => void;
}

export function Segments<T extends string>({ label, value, names, onChange }: SegmentsProps<T>) {
  const group = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(names) as T[]).map((one) => (
        <label key={one}>
          <input type="radio" name={group} checked={one === value} onChange={() => onChange(one)} />
          {names[one]}
        </label>
      ))}
    </div>
  );
}

/** For text that may be private: the browser neither remembers it nor sends it to a spelling service. */
export const PRIVATE_INPUT = { autoComplete: "off", autoCapitalize: "off", spellCheck: false } as const;
