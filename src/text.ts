// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CONTROL_PICTURES = 0x2400;

/** Text that cannot move a cursor, change a colour or reverse a line. Newlines and tabs stay. */
export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\uFFFD";
  });
}

export const inertLine = (text: string) => inert(text.replace(/[\t\r\n]+/g, " "));

/** JSON leaves the controls above 0x7e as they are, and some terminals obey them. */
export const inertJson = (json: string) =>
  json.replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
