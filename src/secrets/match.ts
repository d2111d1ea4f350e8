/** A possible credential in unescaped text. `start` is where its value begins. */
export interface Match {
  kind: string;
  value: string;
  start: number;
}

/** People choose passwords, so these have no prefix, length or randomness to rely on. */
export function isPassword(kind: string): boolean {
  return kind.endsWith("-password");
}
