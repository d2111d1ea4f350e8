import { Link } from "wouter";
import { folderName, formatBytes } from "../../../format.ts";
import type { PlannedSession, Project, Selection } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Button } from "../../components/button.tsx";
import { Card } from "../../components/page.tsx";
import { type Column, Share, Table } from "../../components/table.tsx";
import { byIds, deleteRequest, planOf } from "../../data/actions.ts";
import { get, queryString } from "../../data/http.ts";
import { reportError } from "../../data/notices.ts";
import { titleOf } from "../../labels.ts";

interface Item {
  name: string;
  href: string;
  bytes: number;
  select: () => Promise<Selection>;
}

function Largest({ noun, items }: { noun: string; items: Item[] }) {
  const name = (item: Item) => (
    <Share value={item.bytes} most={items[0]?.bytes ?? 0}>
      <Link href={item.href}>{item.name}</Link>
    </Share>
  );
  const remove = ({ name, select }: Item) => (
    <Button
      kind="quiet"
      icon="trash"
      label={`Delete ${name}…`}
      onClick={() => select().then((selection) => deleteRequest.set({ selection }), reportError)}
    />
  );
  const columns: Column<Item>[] = [
    { title: noun, kind: "main", cell: name },
    { title: "Source size", kind: "number", cell: ({ bytes }) => formatBytes(bytes) },
    { title: "Delete", kind: "action", cell: remove },
  ];
  return (
    <Card title={`Largest ${noun.toLowerCase()}s`}>
      <Table rows={items} keyOf={({ href }) => href} columns={columns} atFirst={10} />
    </Card>
  );
}

export const LargestSessions = ({ sessions }: { sessions: PlannedSession[] }) => (
  <Largest
    noun="Session"
    items={sessions.map(({ id, title, size_bytes }) => ({
      name: titleOf(title),
      href: `/sessions/${id}`,
      bytes: size_bytes,
      select: async () => byIds([id]),
    }))}
  />
);

/** The filter alone would take the folders below too, which have rows of their own. */
async function startedIn(path: string): Promise<Selection> {
  const scope = { project: path, include_subagents: true, include_archived: true };
  const { sessions } = await planOf("archive", byIds(await get<number[]>("/sessions/ids", scope)));
  return byIds(sessions.filter(({ project_path }) => project_path === path).map(({ id }) => id));
}

export const LargestProjects = ({ projects }: { projects: Project[] }) => (
  <Largest
    noun="Project"
    items={projects.map(({ path, size_bytes }) => ({
      name: inertLine(folderName(path)),
      href: `/${queryString({ project: path })}`,
      bytes: size_bytes,
      select: () => startedIn(path),
    }))}
  />
);
