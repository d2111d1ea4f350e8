import manifest from "../package.json" with { type: "json" };

export const VERSION = manifest.version;

/** Costs stored under another version of the price data are worked out again. */
export const PRICE_VERSION = manifest.devDependencies["@pydantic/genai-prices"];
