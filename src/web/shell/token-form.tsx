import { type SubmitEvent, useState } from "react";
import { Button } from "../components/button.tsx";
import { PRIVATE_INPUT } from "../components/fields.tsx";
import { Icon } from "../components/icon.tsx";
import { useTitle } from "../components/page.tsx";
import { Callout } from "../components/states.tsx";
import { saveToken } from "../data/token.ts";

export function TokenForm({ hadToken }: { hadToken: boolean }) {
  const [typed, setTyped] = useState("");
  useTitle("Token needed");
  function submit(event: SubmitEvent) {
    event.preventDefault();
    saveToken(URL.parse(typed)?.searchParams.get("token") ?? typed.trim());
  }
  return (
    <main className="token-page">
      <form onSubmit={submit}>
        <span className="brand">
          <Icon name="logo" />
          Decant
        </span>
        <h1>This archive needs its token</h1>
        {hadToken && (
          <Callout tone="error">The server refused the token. It may have restarted with a new one.</Callout>
        )}
        <p>
          Open the link that <code>decant serve</code> printed, or paste it here.
        </p>
        <label className="field">
          Link or token
          <input
            required
            {...PRIVATE_INPUT}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
        <Button type="submit" kind="primary">
          Open the archive
        </Button>
      </form>
    </main>
  );
}
