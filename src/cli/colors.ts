// Colour libraries ask `process.stdout` about itself as they load, which adds a fifth to a short command's time.

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  magenta: [35, 39],
  cyan: [36, 39],
};

export type Colors = Record<keyof typeof CODES, (text: string | number) => string> & {
  isColorSupported: boolean;
};

export function createColors(isColorSupported: boolean): Colors {
  // Line by line, since a pager resets the colour at each line's end.
  const styles = Object.entries(CODES).map(([name, [on, off]]) => [
    name,
    (text: string | number) =>
      isColorSupported ? String(text).replace(/.+/g, `\x1b[${on}m$&\x1b[${off}m`) : String(text),
  ]);
  return { ...Object.fromEntries(styles), isColorSupported };
}
