import type { Command as Declaration } from "cac";
import { declareAll } from "../help.ts";
import { type Declared, newProgram, spellingsOf } from "../parse.ts";
import { ALIASES } from "../registry.ts";

export type Candidate = [word: string, description: string];

/** What Tab offers. */
export type Offer = Candidate[] | "files";

/**
 * The command line as a shell script can follow it. The script finds its place, such as `decant db`,
 * and looks up one key: the place itself, the place and `-` while a flag is being typed, or the
 * place and the flag whose value is being typed.
 */
export interface Grammar {
  places: string[];
  /** The keys of the flags that take a value. */
  valued: string[];
  offers: { keys: string[]; offer: Offer }[];
}

interface Place {
  name: string;
  offer: Offer;
  options: Declared[];
}

const PATH_PLACEHOLDER = /[<[](?:path|file|dir)[>\]]/;
// A description that is, or ends in, a bare list: "table, json or md", "Add a rule: archive or keep".
const CHOICES = /(?:^|: )([a-z_]+(?:(?:, | or )[a-z_]+)+)(?: \(.*\))?$/;

export async function readGrammar(): Promise<Grammar> {
  const program = newProgram();
  await declareAll(program);
  const places = placesOf(program.commands);
  const valued: string[] = [];
  const entries: [key: string, offer: Offer][] = [];
  for (const { name, offer, options } of places) {
    const flags: Candidate[] = [];
    for (const option of [...options, ...program.globalCommand.options]) {
      for (const flag of spellingsOf(option)) {
        flags.push([flag, option.description]);
        if (option.isBoolean) continue;
        valued.push(`${name} ${flag}`);
        entries.push([`${name} ${flag}`, valuesOf(option)]);
      }
    }
    entries.push([name, offer], [`${name} -`, flags]);
  }
  const alike = Map.groupBy(
    entries.filter(([, offer]) => offer.length > 0),
    ([, offer]) => JSON.stringify(offer),
  );
  return {
    places: places.map(({ name }) => name),
    valued,
    offers: [...alike].map(([offer, group]) => ({
      keys: group.map(([key]) => key),
      offer: JSON.parse(offer),
    })),
  };
}

/** Each command, each group of commands such as `db`, and the start of the line. */
function placesOf(declarations: Declaration[]): Place[] {
  const commands = declarations.flatMap((command) => {
    const aliases = [...ALIASES.keys()].filter((alias) => ALIASES.get(alias) === command.name);
    return [command.name, ...aliases].map((name) => ({ name, words: name.split(" "), command }));
  });
  const firstWords: Candidate[] = [];
  const groups: Place[] = [];
  for (const [first = "", members] of Map.groupBy(commands, ({ words }) => words[0])) {
    const offer = members.map(({ words, command }): Candidate => [words.at(-1) ?? "", command.description]);
    if (members[0]?.name === first) {
      firstWords.push(...offer);
    } else {
      firstWords.push([first, offer.map(([word]) => word).join(", ")]);
      groups.push({ name: `decant ${first}`, offer, options: [] });
    }
  }
  return [
    { name: "decant", offer: firstWords, options: [] },
    ...groups,
    ...commands.map(({ name, command }) => ({
      name: `decant ${name}`,
      offer: command.args.length > 0 ? valuesOf(command) : [],
      options: command.options,
    })),
  ];
}

function valuesOf({ rawName, description }: Declared | Declaration): Offer {
  if (PATH_PLACEHOLDER.test(rawName)) return "files";
  const choices = CHOICES.exec(description)?.[1]?.split(/, | or /) ?? [];
  return choices.map((choice) => [choice, ""]);
}
