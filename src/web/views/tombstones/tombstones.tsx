import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { formatTime, plural } from "../../../format.ts";
import type { Tombstone } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Button } from "../../components/button.tsx";
import { Dialog } from "../../components/dialog.tsx";
import { PRIVATE_INPUT } from "../../components/fields.tsx";
import { Card, Page } from "../../components/page.tsx";
import { Empty, ErrorNote, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { refresh, useApi } from "../../data/cache.ts";
import { post } from "../../data/http.ts";
import { notice } from "../../data/notices.ts";
import { agentName } from "../../labels.ts";

const identity = ({ source_session_id, source_path }: Tombstone, pathClass = "") => (
  <>
    <div className="path">{inertLine(source_session_id)}</div>
    {source_path && <div className={`path muted ${pathClass}`}>{inertLine(source_path)}</div>}
  </>
);

/** It asks first, since a lift can bring a leaked key back into the archive. */
function LiftDialog({ tombstone, onClose }: { tombstone: Tombstone; onClose: () => void }) {
  const lift = useMutation({
    mutationFn: () =>
      post<{ sessions: unknown[] }>("/tombstones/lift", { source_ids: [tombstone.source_session_id] }),
    onSuccess({ sessions }) {
      notice.set({
        text: `Lifted ${plural(sessions.length, "tombstone")}. The next sync reads the sources again.`,
      });
      onClose();
      void refresh();
    },
  });
  const buttons = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button kind="primary" disabled={lift.isPending} onClick={() => lift.mutate()}>
        Lift the tombstone
      </Button>
    </>
  );
  return (
    <Dialog title="Let this session back in?" onClose={onClose} isLocked={lift.isPending} buttons={buttons}>
      <p>The next sync reads it again, with its subagents, if the source file still exists.</p>
      <div>{identity(tombstone)}</div>
      <ErrorNote error={lift.error} />
    </Dialog>
  );
}

function TombstoneList({
  tombstones,
  onLift,
}: {
  tombstones: Tombstone[];
  onLift: (one: Tombstone) => void;
}) {
  const [typed, setTyped] = useState("");
  const wanted = typed.trim().toLowerCase();
  const rows = tombstones.filter((one) =>
    `${one.source_session_id} ${one.source_path ?? ""}`.toLowerCase().includes(wanted),
  );
  const columns: Column<Tombstone>[] = [
    { title: "Source", kind: "main", cell: (one) => identity(one, "optional") },
    {
      title: "Agent",
      isOptional: true,
      cell: ({ tool }) => <span className={`agent ${tool}`}>{agentName(tool)}</span>,
    },
    { title: "Deleted", kind: "number", isOptional: true, cell: ({ deleted_at }) => formatTime(deleted_at) },
    { title: "Lift", kind: "action", cell: (one) => <Button onClick={() => onLift(one)}>Lift…</Button> },
  ];
  const filter = (
    <input
      aria-label="Filter by id or path"
      placeholder="Filter by id or path"
      {...PRIVATE_INPUT}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
  return (
    <Card title={plural(rows.length, "tombstone")} aside={filter}>
      <Table
        rows={rows}
        keyOf={(one) => `${one.tool} ${one.source_session_id}`}
        columns={columns}
        atFirst={50}
      />
    </Card>
  );
}

export function TombstonesView() {
  const tombstones = useApi<Tombstone[]>("/tombstones");
  const [lifting, setLifting] = useState<Tombstone | null>(null);
  return (
    <Page
      title="Tombstones"
      about="What keeps a deleted session from coming back: its identity, and none of its text."
    >
      <Loaded query={tombstones}>
        {(all) =>
          all.length > 0 ? (
            <TombstoneList tombstones={all} onLift={setLifting} />
          ) : (
            <Empty icon="tombstone" title="No tombstones" />
          )
        }
      </Loaded>
      {lifting && <LiftDialog tombstone={lifting} onClose={() => setLifting(null)} />}
    </Page>
  );
}
