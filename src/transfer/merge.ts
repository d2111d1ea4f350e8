// Decides which of another archive's decisions this one takes. No database.
import {
  keyOf,
  type MarkEntry,
  parentKeyOf,
  type RuleEntry,
  type State,
  type TombstoneEntry,
  termsOf,
} from "./state-file.ts";

export interface Merge extends State {
  /** The sessions deleted here whose tombstones go. `marks` has those of them that get another mark. */
  lifts: MarkEntry[];
}

type Change = Pick<MarkEntry, "at"> & { state: MarkEntry["state"] | "deleted"; after_lift?: boolean };

// So that every machine settles a tie in the same way.
const RANKS = ["unarchived", "lifted", "removed", "added", "archived", "deleted"];

const isLater = (a: Change | RuleEntry, b: Change | RuleEntry | undefined) =>
  !b || a.at > b.at || (a.at === b.at && RANKS.indexOf(a.state) > RANKS.indexOf(b.state));

const latest = (a: string, b: string) => (Date.parse(b) > Date.parse(a) ? b : a || b);

const showsLift = (mark: MarkEntry | undefined) => mark?.state === "lifted" || mark?.after_lift === true;

export const isStanding = ({ resumed }: TombstoneEntry) => !resumed;

export const byKey = <T extends Parameters<typeof keyOf>[0]>(entries: T[]) =>
  new Map(entries.map((entry) => [keyOf(entry), entry]));

/** `spared` names the sessions whose tombstones must not be taken, whatever their time. */
export function merge(ours: State, theirs: State, spared: Set<string>): Merge {
  const ourRules = new Map(ours.rules.map((rule) => [termsOf(rule), rule]));
  const ourSpawns = new Set(ours.spawn_ids);
  const wins = judgeBy([...ours.rules, ...theirs.rules]);
  const tombstones = takeTombstones(ours, theirs, wins, spared);
  return {
    ...takeMarks(ours, { ...theirs, tombstones }, wins),
    tombstones,
    spawn_ids: theirs.spawn_ids.filter((id) => !ourSpawns.has(id)),
    rules: theirs.rules.filter((rule) => isLater(rule, ourRules.get(termsOf(rule)))),
  };
}

type Judge = (theirs: Change, ours: Change | undefined) => boolean;

/** The later change wins. But an archive mark that a rule may have made is no wish to undo a deletion. */
function judgeBy(rules: RuleEntry[]): Judge {
  const archiving = rules.filter(({ action }) => action === "archive");
  const isStandingNow = archiving.some(({ state }) => state === "added");
  const lastStood = archiving.map(({ at }) => at).reduce(latest, "");
  const givesWay = (mark: Change, other: Change) =>
    other.state === "deleted" &&
    mark.state === "archived" &&
    !mark.after_lift &&
    (isStandingNow || mark.at <= lastStood);
  return (theirs, ours) =>
    !ours || givesWay(ours, theirs) || (!givesWay(theirs, ours) && isLater(theirs, ours));
}

/** The keys in `seeds`, and those of the tombstones that went with them. */
export function withFollowers(seeds: Iterable<string>, tombstones: TombstoneEntry[]): Set<string> {
  const followers = Map.groupBy(
    tombstones.filter(({ with_parent }) => with_parent),
    parentKeyOf,
  );
  // A set's iterator also visits what is added on the way.
  const keys = new Set(seeds);
  for (const key of keys) for (const child of followers.get(key) ?? []) keys.add(keyOf(child));
  return keys;
}

function takeTombstones(ours: State, theirs: State, wins: Judge, spared: Set<string>): TombstoneEntry[] {
  const marks = byKey(ours.marks);
  const isDeclined = (entry: TombstoneEntry) => {
    const mark = marks.get(keyOf(entry));
    if (spared.has(keyOf(entry))) return true;
    if (entry.resumed) return showsLift(mark);
    return !wins({ state: "deleted", at: entry.at }, mark);
  };
  const declined = withFollowers(theirs.tombstones.filter(isDeclined).map(keyOf), theirs.tombstones);
  const standing = byKey(ours.tombstones.filter(isStanding));
  return theirs.tombstones
    .filter((entry) => !declined.has(keyOf(entry)))
    .map((entry) => joinTombstones(standing.get(keyOf(entry)), entry));
}

/** A session that both sides deleted keeps the stricter terms. */
function joinTombstones(ours: TombstoneEntry | undefined, theirs: TombstoneEntry): TombstoneEntry {
  if (!ours || theirs.resumed) return theirs;
  return {
    ...theirs,
    at: latest(theirs.at, ours.at),
    parent_source_id: ours.parent_source_id ?? theirs.parent_source_id,
    with_parent: ours.with_parent && theirs.with_parent,
    resumable: ours.resumable && theirs.resumable,
  };
}

function takeMarks(ours: State, theirs: State, wins: Judge): Pick<Merge, "marks" | "lifts"> {
  const [ourMarks, taken] = [byKey(ours.marks), byKey(theirs.tombstones)];
  const standing = byKey(ours.tombstones.filter(isStanding));
  const winners = theirs.marks.filter((mark) => {
    const grave = standing.get(keyOf(mark));
    return wins(mark, grave ? { state: "deleted", at: grave.at } : ourMarks.get(keyOf(mark)));
  });

  // A mark on a session that was resumed there lets its new records in here, and not the old ones.
  const isResumed = (key: string) => taken.get(key)?.resumed && standing.get(key)?.resumable;
  const blocked = byKey(ours.tombstones);
  const isLift = (mark: MarkEntry) =>
    showsLift(mark) ? blocked.has(keyOf(mark)) : standing.has(keyOf(mark)) && !isResumed(keyOf(mark));
  const lifts = byKey(winners.filter(isLift));
  const children = Map.groupBy(standing.values(), parentKeyOf);
  for (const [key, { at }] of lifts) {
    for (const child of children.get(key) ?? []) {
      const { tool, source_session_id } = child;
      if (child.with_parent && !lifts.has(keyOf(child)) && !taken.has(keyOf(child)))
        lifts.set(keyOf(child), { tool, source_session_id, state: "lifted", at, after_lift: false });
    }
  }

  // The child of a session that stays deleted would only be deleted again by the next sync.
  const marked = byKey(winners);
  const staying = new Set([
    ...[...standing.keys()].filter((key) => !lifts.has(key) && !marked.has(key)),
    ...theirs.tombstones.filter(isStanding).map(keyOf),
  ]);
  for (const key of staying) for (const child of children.get(key) ?? []) staying.add(keyOf(child));
  const isFree = (mark: MarkEntry) => !staying.has(keyOf(mark));
  return { marks: winners.filter(isFree), lifts: [...lifts.values()].filter(isFree) };
}
