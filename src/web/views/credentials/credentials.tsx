import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { plural, withCommas } from "../../../format.ts";
import type { PaletteEntry, SecretFinding } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Button } from "../../components/button.tsx";
import { Card, Page } from "../../components/page.tsx";
import { Callout, Empty, ErrorNote, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { byIds, deleteRequest } from "../../data/actions.ts";
import { SNAPSHOT, useApi } from "../../data/cache.ts";
import { get } from "../../data/http.ts";
import { messageHref, projectAndDay } from "../../labels.ts";
import { TextForm } from "./text-form.tsx";

function Findings({ findings, onDeleted }: { findings: SecretFinding[]; onDeleted: () => void }) {
  const entries = useApi<PaletteEntry[]>("/sessions/search-index").data;
  // No titles: a title is often the first prompt, which may be where the key was pasted.
  const notes = new Map(entries?.map((entry) => [entry.id, projectAndDay(entry)]));
  const ids = new Set(findings.map(({ session_id }) => session_id));
  // The filter has the plan mask its titles.
  const remove = (chosen: Iterable<number>) =>
    deleteRequest.set({ selection: { ...byIds(chosen), has_secret: true }, onDeleted });
  const credential = ({ kind, masked }: SecretFinding) => (
    <>
      <div>{kind}</div>
      <code className="muted">{inertLine(masked)}</code>
    </>
  );
  const place = ({ session_id: id, message_seq: seq }: SecretFinding) => (
    <>
      <div className="clip">
        <Link href={messageHref(id, seq)}>
          Session {id}
          {seq === null && ", outside its messages"}
        </Link>
      </div>
      <div className="muted clip">
        {notes.get(id) ?? (entries && "Archived, a subagent, or deleted since")}
      </div>
    </>
  );
  const columns: Column<SecretFinding>[] = [
    { title: "Credential", cell: credential },
    { title: "Found in", kind: "main", cell: place },
    { title: "Times", kind: "number", isOptional: true, cell: ({ count }) => withCommas(count) },
    {
      title: "Delete",
      kind: "action",
      cell: ({ session_id: id }) => (
        <Button kind="quiet" icon="trash" label={`Delete session ${id}…`} onClick={() => remove([id])} />
      ),
    },
  ];
  const removeAll = (
    <Button icon="trash" onClick={() => remove(ids)}>
      {ids.size === 1 ? "Delete this session…" : "Delete these sessions…"}
    </Button>
  );
  return (
    <>
      <Callout tone="warning">
        <strong>Rotate these credentials.</strong> Deleting a session does not make them safe: the agents' own
        files and the model's provider have seen them too.
      </Callout>
      <Card title={`Found in ${plural(ids.size, "session")}`} aside={removeAll}>
        <Table
          rows={findings}
          keyOf={(finding) => findings.indexOf(finding)}
          columns={columns}
          atFirst={50}
        />
      </Card>
    </>
  );
}

export function CredentialsView() {
  // A scan reads the whole archive, so it is not repeated for every new line.
  const scan = useQuery({
    queryKey: ["secrets"],
    queryFn: ({ signal }) => get<SecretFinding[]>("/secrets", {}, signal),
    ...SNAPSHOT,
  });
  const rescan = () => void scan.refetch();
  const button = (
    <Button icon="sync" aria-busy={scan.isFetching} onClick={rescan}>
      {scan.isFetching ? "Scanning…" : "Scan again"}
    </Button>
  );
  return (
    <Page
      title="Credentials"
      about="Keys, tokens and passwords in any session, archived ones included."
      buttons={button}
    >
      {scan.isRefetchError && <ErrorNote error={scan.error} />}
      <Loaded query={scan} loading="Scanning every stored session…">
        {(findings) =>
          findings.length > 0 ? (
            <Findings findings={findings} onDeleted={rescan} />
          ) : (
            <div className="card">
              <Empty icon="check" title="No credentials found">
                <p>The scan knows the common kinds of key. It cannot recognise every password.</p>
              </Empty>
            </div>
          )
        }
      </Loaded>
      <TextForm onDeleted={rescan} />
    </Page>
  );
}
