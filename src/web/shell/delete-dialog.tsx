import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { maskTitles } from "../../lifecycle/masking.ts";
import type { Plan } from "../../shapes.ts";
import { Button } from "../components/button.tsx";
import { Dialog } from "../components/dialog.tsx";
import { Check } from "../components/fields.tsx";
import { DeletionReport, PlanDetails } from "../components/plan.tsx";
import { ErrorNote, Loaded } from "../components/states.tsx";
import { applyTo, type DeleteRequest, planOf } from "../data/actions.ts";
import { SNAPSHOT } from "../data/cache.ts";
import { notice } from "../data/notices.ts";
import { sessionCount } from "../labels.ts";

export function DeleteDialog({ selection, onDeleted, onClose }: DeleteRequest & { onClose: () => void }) {
  const [withCopies, setWithCopies] = useState(false);
  const preview = useQuery({
    queryKey: ["plan", selection, withCopies],
    queryFn: ({ signal }) => planOf("delete", { ...selection, with_copies: withCopies }, signal),
    ...SNAPSHOT,
  });
  const deletion = useMutation({
    // By id, so that nothing goes that has come to match since the plan was shown.
    mutationFn: (shown: Plan) => applyTo("delete", shown.selected),
    onSuccess() {
      notice.set(null);
      onDeleted?.();
    },
  });

  if (deletion.data) {
    const title = deletion.data.erased ? "Deleted" : "Deleted, not yet erased";
    return (
      <Dialog key="report" title={title} onClose={onClose} buttons={<Button onClick={onClose}>Done</Button>}>
        <DeletionReport {...deletion.data} plan={maskTitles(deletion.data.plan, selection)} />
      </Dialog>
    );
  }

  const plan = preview.data;
  const buttons = (
    <>
      {(withCopies || Boolean(plan?.copies_in.length)) && (
        <Check checked={withCopies} onChange={setWithCopies}>
          Delete the copies too
        </Check>
      )}
      <Button disabled={deletion.isPending} onClick={onClose}>
        Cancel
      </Button>
      {plan && plan.sessions.length > 0 && (
        <Button kind="danger" disabled={deletion.isPending} onClick={() => deletion.mutate(plan)}>
          {deletion.isPending ? "Deleting…" : `Delete ${sessionCount(plan.sessions)}`}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title="Delete from the archive?"
      onClose={onClose}
      isLocked={deletion.isPending}
      buttons={buttons}
    >
      <ErrorNote error={deletion.error} />
      <Loaded query={preview} loading="Working out what would go…">
        {(shown) =>
          shown.sessions.length === 0 ? (
            <p>No session matches, so there is nothing to delete.</p>
          ) : (
            <>
              <p className="muted">Their text is erased from the archive, and later syncs keep it out.</p>
              <PlanDetails plan={shown} />
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
