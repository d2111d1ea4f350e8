import { useEffect, useState } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { Page } from "../components/page.tsx";
import { Empty } from "../components/states.tsx";
import { deleteRequest } from "../data/actions.ts";
import { cache } from "../data/cache.ts";
import { followServer } from "../data/live.ts";
import { access } from "../data/token.ts";
import { useKeys } from "../hooks/use-keys.ts";
import { ReaderView } from "../views/reader/reader.tsx";
import { Boundary } from "./boundary.tsx";
import { DeleteDialog } from "./delete-dialog.tsx";
import { KeysDialog } from "./keys-dialog.tsx";
import { Palette, usePaletteKey } from "./palette.tsx";
import { Sidebar } from "./sidebar.tsx";
import { Banner, Toast } from "./status.tsx";
import { TokenForm } from "./token-form.tsx";
import { VIEWS } from "./views.tsx";

export function App() {
  const { token, isRefused } = access.useValue();
  useEffect(() => {
    if (isRefused) cache.clear();
  }, [isRefused]);
  return isRefused ? <TokenForm hadToken={token !== null} /> : <Shell key={token} />;
}

function Shell() {
  const [path, navigate] = useLocation();
  const [overlay, setOverlay] = useState<"palette" | "keys" | null>(null);
  const deletion = deleteRequest.useValue();
  const close = () => setOverlay(null);

  useEffect(followServer, []);
  usePaletteKey(() => {
    if (overlay === "palette") close();
    else if (!document.querySelector("dialog[open]")) setOverlay("palette");
  });
  useKeys({
    ...Object.fromEntries(VIEWS.map((view, at) => [at + 1, () => navigate(view.path)])),
    "/": path === "/search" ? undefined : () => navigate("/search"),
    "?": () => setOverlay("keys"),
  });

  return (
    <div className="shell">
      <Sidebar onPalette={() => setOverlay("palette")} onKeys={() => setOverlay("keys")} />
      <main>
        <Banner />
        <Boundary key={path}>
          <Routes />
        </Boundary>
      </main>
      <Toast />
      {overlay === "palette" && <Palette onClose={close} />}
      {overlay === "keys" && <KeysDialog onClose={close} />}
      {deletion && <DeleteDialog {...deletion} onClose={() => deleteRequest.set(null)} />}
    </div>
  );
}

function Routes() {
  return (
    <Switch>
      {VIEWS.map(({ path, content }) => (
        <Route key={path} path={path}>
          {content}
        </Route>
      ))}
      <Route path={/^\/sessions\/(?<id>\d{1,15})$/}>{({ id }) => <ReaderView id={Number(id)} />}</Route>
      <Route>
        <Page title="Not found">
          <Empty icon="search" title="There is no page at this address">
            <Link href="/">Go to the sessions</Link>
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
