import type { DimRow } from "../../../shapes.ts";
import { type Amounts, amountsOf } from "./metrics.ts";

export interface Period extends Amounts {
  name: string;
}

const DAY_MS = 86_400_000;
const MAX_BARS = 120;

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

const UNITS = [
  { unit: "day", days: 1, nameOf: dayOf },
  {
    unit: "week",
    days: 7,
    nameOf: (time: number) => dayOf(time - ((new Date(time).getUTCDay() + 6) % 7) * DAY_MS),
  },
  { unit: "month", days: 28, nameOf: (time: number) => dayOf(time).slice(0, 7) },
];
const YEARS = { unit: "year", days: 365, nameOf: (time: number) => dayOf(time).slice(0, 4) };

/** Every period from the first day to the last, idle ones too, in the finest unit that fits a chart. */
export function periodsOf(byDay: DimRow[]): { unit: string; periods: Period[] } {
  const dated = byDay.filter(({ key }) => /^\d{4}-\d\d-\d\d$/.test(key));
  const times = dated.map(({ key }) => Date.parse(key));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const { unit, days, nameOf } = UNITS.find((one) => last - first < one.days * DAY_MS * MAX_BARS) ?? YEARS;
  const names = new Set<string>();
  for (let time = first; time < last + days * DAY_MS; time += days * DAY_MS)
    names.add(nameOf(Math.min(time, last)));
  const rows = Map.groupBy(dated, ({ key }) => nameOf(Date.parse(key)));
  return { unit, periods: [...names].map((name) => ({ name, ...amountsOf(rows.get(name) ?? []) })) };
}
