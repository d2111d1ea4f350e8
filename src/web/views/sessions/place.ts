/** Where the list was left, so that the way back from a session leads to the same row. */
export const lastPlace = { address: "/", offset: 0, cursor: null as number | null };
