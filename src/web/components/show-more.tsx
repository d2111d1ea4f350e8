import { useState } from "react";
import { withCommas } from "../../format.ts";
import { Button } from "./button.tsx";

const STEP = 200;

/** The start of a list that may be very long, and the button that shows more of it. */
export function useShowMore<T>(items: T[], atFirst: number) {
  const [count, setCount] = useState(atFirst);
  const rest = items.length - count;
  const more = rest > 0 && (
    <Button kind="quiet" className="show-more" onClick={() => setCount(count + STEP)}>
      {rest > STEP ? `Show ${STEP} more of ${withCommas(rest)}` : `Show ${rest} more`}
    </Button>
  );
  return { shown: items.slice(0, count), more };
}
