import { isPassword, type Match } from "./match.ts";

const ANY_VALUE = [
  /example|placeholder|redacted|change_?me|your[-_]|x{6}/i,
  // The name of a variable.
  /^[A-Z]+(?:_[A-Z]+)+$/,
];

const TOKEN = [
  /^.{0,19}$/,
  /12345678|abcdefgh|0{12}/i,
  // Words where the random part should be.
  /^[a-z_.-]+\d{0,4}$/,
  /[-_](?:fake|dummy|mock|sample)[-_]/i,
  // The payload of the JWT in most tutorials, whose subject is "1234567890".
  /\.eyJzdWIiOiIxMjM0NTY3ODkw/,
  // The key that Microsoft publishes for its storage emulator.
  /^Eby8vdM02xNOcqFl/,
];

const PASSWORD = [
  /^(?:my|the|your|db|test|some|user)?[-_]?(?:pass(?:word|wd)?|pwd|secret|token|test)\d{0,3}$/i,
  /^x-oauth-basic$/,
  /^(.)\1+$/,
  // Templates in shells, format strings and documentation.
  /^\$[a-z_]+$|^\$[A-Z_]+$|\$[{(]|\{.*\}|^<.*>$|^\[.*\]$|^%\(.*\)s$|^%\w+%$/,
  // Character classes and groups of a regular expression that matches URLs.
  /\[\^|\(\?|^\(.*[*+]\)$/,
];

/** Whether a value stands in for a credential, as in documentation, templates and tests. */
export function isPlaceholder({ kind, value }: Match): boolean {
  const matches = (pattern: RegExp) => pattern.test(value);
  return ANY_VALUE.some(matches) || (isPassword(kind) ? PASSWORD : TOKEN).some(matches);
}
