import { Link } from "wouter";
import { folderName, formatBytes } from "../../../format.ts";
import type { PlannedSession, Project, Selection } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Button } from "../../components/button.tsx";
import { Card } from "../../components/page.tsx";
import { type Column, Share, Table } from "../../components/table.tsx";
import { byIds, deleteRequest } from "../../data/actions.ts";
import { queryString } from "../../data/http.ts";
import { titleOf } from "../../labels.ts";

interface Item {
  name: string;
  href: string;
  bytes: number;
  selection: Selection;
}

function Largest({ noun, items }: { noun: string; items: Item[] }) {
  const name = (item: Item) => (
    <Share value={item.bytes} most={items[0]?.bytes ?? 0}>
      <Link href={item.href}>{item.name}</Link>
    </Share>
  );
  const remove = ({ name, selection }: Item) => (
    <Button
      kind="quiet"
      icon="trash"
      label={`Delete ${name}…`}
      onClick={() => deleteRequest.set({ selection })}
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
      selection: byIds([id]),
    }))}
  />
);

export const LargestProjects = ({ projects }: { projects: Project[] }) => (
  <Largest
    noun="Project"
    items={projects.map(({ path, size_bytes }) => ({
      name: inertLine(folderName(path)),
      href: `/${queryString({ project: path })}`,
      bytes: size_bytes,
      selection: { project: [path] },
    }))}
  />
);
