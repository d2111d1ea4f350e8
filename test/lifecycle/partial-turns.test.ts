// Codex names turns, not records, and a fork need not end where a turn does.
import { describe, expect, it } from "vitest";
import { codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const said = (world, id) =>
  world.json("show", id).messages.flatMap(({ blocks }) => blocks.map(({ text }) => text));

function fork(world, originalId, records) {
  const id = newId();
  world.codex(id, [codex.header(id, { forked_from_id: originalId }), ...records]);
  return id;
}

function original(world, records) {
  const id = newId();
  const history = [codex.header(id), ...records];
  world.codex(id, history);
  return { id, history };
}

it("the end of a deleted turn stays out although a fork holds its start", () => {
  const world = new World();
  const echo = codex.line("event_msg", { type: "agent_message", message: "zebra" });
  const { id, history } = original(world, [
    ...codex.turn("go", "first"),
    echo,
    codex.message("assistant", "zebra"),
  ]);
  fork(world, id, [...history.slice(0, 5), ...codex.turn("early fork")]);
  world.ok("delete", id, "--yes");
  const late = fork(world, id, [...history, ...codex.turn("late fork")]);
  expect(said(world, late)).toEqual(["go", "first", "late fork", "Done."]);
  expect(world.sourceIds("--contains", "zebra")).toEqual([]);
});

it("a command run between turns goes with the session that ran it", () => {
  const world = new World();
  const end = codex.line("event_msg", { type: "task_complete" });
  const command = (text) => codex.message("user", `<user_shell_command>${text}</user_shell_command>`);
  const { id, history } = original(world, [...codex.turn("go"), end, command("theirs")]);
  world.ok("delete", id, "--yes");
  const late = fork(world, id, [...history, command("mine"), ...codex.turn("late fork")]);
  expect(said(world, late)).toEqual([expect.stringContaining("mine"), "late fork", "Done."]);
});

describe("where a prompt comes before its turn's id", () => {
  function turn(prompt) {
    const [, context, asked, ...rest] = codex.turn(prompt);
    return [asked, context, ...rest];
  }

  it("a late fork keeps its own first prompt", () => {
    const world = new World();
    const { id, history } = original(world, turn("theirs"));
    world.ok("delete", id, "--yes");
    expect(said(world, fork(world, id, [...history, ...turn("mine")]))).toEqual(["mine", "Done."]);
  });

  it("a deleted prompt stays out although a fork holds the turn before it", () => {
    const world = new World();
    const first = turn("shared");
    const { id, history } = original(world, [...first, ...turn("zebra")]);
    fork(world, id, [history[0], ...first, ...turn("early fork")]);
    world.ok("delete", id, "--yes");
    const late = fork(world, id, [...history, ...turn("late fork")]);
    expect(said(world, late)).toEqual(["shared", "Done.", "late fork", "Done."]);
  });
});
