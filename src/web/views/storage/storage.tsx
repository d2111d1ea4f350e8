import { useMutation } from "@tanstack/react-query";
import { formatBytes, withCommas } from "../../../format.ts";
import type { Storage } from "../../../query/storage.ts";
import type { ArchiveInfo } from "../../../shapes.ts";
import { Button } from "../../components/button.tsx";
import { Figures, Page } from "../../components/page.tsx";
import { ErrorNote, Loaded } from "../../components/states.tsx";
import { refresh, useApi } from "../../data/cache.ts";
import { post } from "../../data/http.ts";
import { notice } from "../../data/notices.ts";
import { LargestProjects, LargestSessions } from "./largest.tsx";

function Space({ info }: { info: ArchiveInfo }) {
  const { size_bytes, compressed_bytes, freelist_bytes } = info;
  const parts = [
    ["transcripts", "Compressed transcripts", compressed_bytes],
    ["indexes", "Search index and tables", Math.max(0, size_bytes - compressed_bytes - freelist_bytes)],
    ["free", "Free space", freelist_bytes],
  ] as const;
  return (
    <div className="card space">
      <div className="space-bar">
        {parts.map(
          ([kind, , bytes]) => bytes > 0 && <span key={kind} className={kind} style={{ flexGrow: bytes }} />,
        )}
      </div>
      <ul>
        {parts.map(([kind, name, bytes]) => (
          <li key={kind}>
            <span className={`swatch ${kind}`} />
            {name} <span className="muted">{formatBytes(bytes)}</span>
          </li>
        ))}
      </ul>
      <p className="path muted">{info.path}</p>
    </div>
  );
}

export function StorageView() {
  const storage = useApi<Storage>("/storage");
  const vacuum = useMutation({
    mutationFn: () => post<{ size_bytes: number; freed_bytes: number }>("/storage/vacuum"),
    onSuccess({ size_bytes, freed_bytes }) {
      notice.set({
        text: `Gave ${formatBytes(freed_bytes)} back to the disk. The archive is now ${formatBytes(size_bytes)}.`,
      });
      return refresh();
    },
  });
  const button = (
    <Button kind="primary" disabled={vacuum.isPending} onClick={() => vacuum.mutate()}>
      {vacuum.isPending ? "Vacuuming…" : "Vacuum"}
    </Button>
  );
  return (
    <Page title="Storage" about="What takes the space, archived sessions included." buttons={button}>
      <ErrorNote error={vacuum.error} />
      <Loaded query={storage}>
        {(info) => (
          <>
            <Figures
              figures={[
                ["Archive", formatBytes(info.size_bytes), "On disk"],
                ["Transcripts", formatBytes(info.source_bytes), "Before compression"],
                ["Sessions", withCommas(info.sessions), "Subagents included"],
                ["Free space", formatBytes(info.freelist_bytes), "A vacuum gives it back"],
              ]}
            />
            <Space info={info} />
            <div className="cards">
              <LargestSessions sessions={info.largest_sessions} />
              <LargestProjects projects={info.largest_projects} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
