// Numbers and dates for people. No Intl, which takes longer to start than most commands take to run.

export const withCommas = (value: number) => String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ",");

export const plural = (count: number, noun: string) =>
  `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 100 ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function formatCost(cost: number | null): string {
  if (cost === null) return "unknown";
  const [whole = "", cents] = cost.toFixed(2).split(".");
  return cost > 0 && cost < 0.005 ? "<$0.01" : `$${withCommas(Number(whole))}.${cents}`;
}

/** `2026-05-23 21:50`, in the local time zone. */
export function formatTime(iso: string | null): string {
  if (!iso) return "";
  const at = new Date(iso);
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace("T", " ");
}

export const formatDate = (iso: string | null) => formatTime(iso).slice(0, 10);

export const folderName = (path: string | null) => path?.split(/[\\/]/).findLast(Boolean) ?? path ?? "";
