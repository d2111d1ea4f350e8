import { expect, test } from "vitest";
import { claude } from "../support/records.ts";
import { smallHistory } from "./history.ts";
import { eventually, serve } from "./serving.ts";

test("announces syncs and changes, also those of another process", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const frames = await server.follow();
  const sees = (frame) => eventually(() => expect(frames).toContainEqual(expect.objectContaining(frame)));
  expect(frames[0]).toEqual({ name: "hello", type: "hello", timestamp: expect.any(String) });

  world.claude("delta", claude.exchange("Hello"));
  const report = await server.post("/api/sync", {});
  await sees({ type: "sync_progress", reason: "manual" });
  await sees({ type: "sync", reason: "manual", report });
  await sees({ type: "archive_updated", reason: "manual", ingested: 1 });

  await server.post("/api/sessions/1/state", { state: "archived" });
  await sees({ type: "archive_updated", reason: "session_state" });
  expect(frames.map(({ reason }) => reason)).not.toContain("external");
  world.ok("delete", "delta", "--yes");
  await sees({ type: "archive_updated", reason: "external" });
  await sees({ type: "ping" });
  expect(frames.map(({ name }) => name)).toEqual(frames.map(({ type }) => type));
});

test("a sync with nothing new announces no change", async () => {
  const server = await serve(smallHistory());
  const frames = await server.follow();
  await server.post("/api/sync", {});
  await eventually(() => expect(frames.at(-1).type).toBe("sync"));
  expect(frames.map(({ type }) => type)).not.toContain("archive_updated");
});
