import { type SubmitEvent, useState } from "react";
import { Button } from "../../components/button.tsx";
import { PRIVATE_INPUT } from "../../components/fields.tsx";
import { Card } from "../../components/page.tsx";
import { deleteRequest } from "../../data/actions.ts";

/** For a secret that the scan does not know. The text travels in a request's body, never in an address. */
export function TextForm({ onDeleted }: { onDeleted: () => void }) {
  const [text, setText] = useState("");
  function submit(event: SubmitEvent) {
    event.preventDefault();
    deleteRequest.set({
      selection: { contains: text.trim() },
      onDeleted() {
        setText("");
        onDeleted();
      },
    });
  }
  return (
    <Card title="Pasted something else?">
      <form className="text-form" onSubmit={submit}>
        <label className="field">
          Delete the sessions that hold exactly this text
          <textarea
            required
            rows={2}
            {...PRIVATE_INPUT}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </label>
        <Button type="submit">Preview…</Button>
      </form>
    </Card>
  );
}
