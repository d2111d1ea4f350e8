import type { BlockType, Role, Tool } from "../shapes.ts";
import type { Json } from "./json.ts";

/** Where an agent keeps its files, and which is which. Loaded by every sync, so it stays light. */
export interface Layout {
  tool: Tool;
  /** The flag and the variable that replace the default folder. */
  flag: string;
  variable: string;
  defaultFolders(env: Environment, home: string): string[];
  /** The files and folders to read under one of the agent's folders. */
  entriesOf(folder: string): string[];
  classify(path: string): FileRole | undefined;
  /** Whether a file named by the user, outside the agent's folders, is this agent's. */
  claims(path: string, readStart: () => string): boolean;
}

export type Environment = Record<string, string | undefined>;

export interface FileRole {
  kind: "transcript" | "side" | "titles";
  /** A file whose change also changes what this one means. */
  companion?: string;
  /** Another form of this file, which is read in its place when both exist. */
  yieldsTo?: string;
}

/** Turns one agent's records into the form that the rest of Decant knows. */
export interface Reader {
  /** Undefined when the file is not a session. Stops reading as soon as it knows. */
  identify(path: string, records: AsyncIterable<Json>): Promise<Header | undefined>;
  /** May update `state`, which is stored so that reading can start again at any block. */
  read(record: Json, state: ReaderState): Entry;
  /** Set when a message's line says all there is about it, so that the lines around it need not be read. */
  isStateless?: boolean;
  place(path: string): Place;
  sideFileOwner?(path: string): SideFileOwner;
  /** One line of a titles file. */
  readTitle?(record: Json): { sourceSessionId: string; title: string } | undefined;
  resumeArguments(sourceSessionId: string): string[];
}

export type ReaderState = Record<string, string | number | boolean | undefined>;

export interface Place {
  /** Tells a session's files apart, and survives a move. */
  name: string;
  /** Where an export puts the file. */
  layoutPath: string;
  inAgentArchive: boolean;
}

export interface SideFileOwner {
  sourceSessionId: string;
  /** Set for a file that describes one transcript, and goes with it. */
  transcript?: string;
  /** Set for a tool's output, which belongs to whichever session of the family made the call. */
  spillName?: string;
}

/** A session's identity and lineage. */
export interface Header {
  sourceSessionId: string;
  isSubagent: boolean;
  /** The top-level session of its family, where the agent names one. */
  rootSourceId?: string | undefined;
  parentSourceId?: string | undefined;
  agentId?: string | undefined;
  agentType?: string | undefined;
  description?: string | undefined;
  spawnToolUseId?: string | undefined;
  /** What the spawning call's result calls this child. */
  spawnName?: string | undefined;
  /** The session whose records it says that it starts with. */
  forkedFrom?: string | undefined;
  /** Sessions that the records name as their own or their root, where the path says otherwise. */
  aliases?: string[];
}

export interface Part {
  type: BlockType;
  text?: string | undefined;
  isInjected?: boolean;
  toolName?: string | undefined;
  callId?: string | undefined;
  input?: unknown;
  isError?: boolean;
  imageUrl?: string | undefined;
}

export interface Utterance {
  role: Role;
  parts: Part[];
  model?: string | undefined;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  compaction?: { trigger?: string | undefined; preTokens?: number | undefined };
}

/** The four counts do not overlap; `cacheWrite1h` is part of `cacheWrite`, `reasoning` of `output`. */
export interface Request {
  id: string;
  model: string | undefined;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWrite1h: number;
  reasoning: number;
  isFast: boolean;
}

export type FileOperation = "read" | "edit" | "write" | "delete";

export interface FileRef {
  callId: string;
  operation: FileOperation;
  path: string;
}

/** What a record adds to a tool call beyond its parts. */
export interface CallNote {
  callId: string;
  isSpawn?: boolean;
  spawnName?: string | undefined;
  spillName?: string | undefined;
  isError?: boolean;
}

/** Everything that one record means. */
export interface Entry {
  at?: number | undefined;
  /** Ids whose repetition in another session makes this record a copy. */
  ids?: string[];
  /** An id that is too weak to prove a copy, and counts only in a file known to hold some. */
  looseId?: string | undefined;
  /** The session that the record says it belongs to. */
  claims?: string | undefined;
  /** The record points at an original elsewhere. */
  isForked?: boolean;
  /** The file's identity rests on this record. */
  isHeader?: boolean;
  message?: Utterance | undefined;
  request?: Request | undefined;
  cwd?: string | undefined;
  gitBranch?: string | undefined;
  /** The model that is chosen, whether or not it replies. */
  model?: string | undefined;
  effort?: string | undefined;
  contextWindow?: number | undefined;
  customTitle?: string | undefined;
  aiTitle?: string | undefined;
  /** A title for whichever session holds that record. */
  titleHint?: { recordId: string; title: string };
  callNotes?: CallNote[];
  fileRefs?: FileRef[];
}
