export * from "./content.ts";
export * from "./derived.ts";
export * from "./session.ts";
export * from "./state.ts";
