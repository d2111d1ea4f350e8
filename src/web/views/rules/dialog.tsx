import { useMutation, useQuery } from "@tanstack/react-query";
import { plural } from "../../../format.ts";
import type { Outcome, Rule, RulePreview } from "../../../shapes.ts";
import { Button } from "../../components/button.tsx";
import { Dialog } from "../../components/dialog.tsx";
import { DeletionReport, PlanDetails, SessionLines } from "../../components/plan.tsx";
import { ErrorNote, Loading } from "../../components/states.tsx";
import { refresh, SNAPSHOT } from "../../data/cache.ts";
import { post } from "../../data/http.ts";
import { notice } from "../../data/notices.ts";
import { sessionCount } from "../../labels.ts";
import type { Draft } from "./form.tsx";
import { ACTION_NAMES, describeMatch } from "./wording.ts";

type Applied = Omit<Outcome, "plan"> & { applied: RulePreview };

function Effects({ archive, delete: deletion, kept }: RulePreview) {
  const plans = [deletion, archive].filter(({ sessions }) => sessions.length > 0);
  if (plans.length + kept.length === 0) return <p>No stored session is affected now.</p>;
  return (
    <>
      {plans.map((plan) => (
        <PlanDetails key={plan.action} plan={plan} />
      ))}
      <SessionLines
        heading={`Rules leave ${plural(kept.length, "matching session")} alone (kept, unarchived or lifted)`}
        sessions={kept}
      />
    </>
  );
}

interface Props {
  /** A draft is added, and a stored rule removed. */
  change: Draft | Rule;
  onAdded: () => void;
  onClose: () => void;
}

export function RuleDialog({ change, onAdded, onClose }: Props) {
  const isRemoval = "id" in change;
  const [path, body] = isRemoval ? [`/rules/${change.id}/remove`, {}] : ["/rules", change];
  const [verb, done] = isRemoval ? ["Remove", "Removed the rule"] : ["Add", "Added the rule"];
  const preview = useQuery({
    queryKey: ["rule preview", path, body],
    queryFn: async ({ signal }) =>
      (await post<{ preview: RulePreview }>(path, { ...body, dry_run: true }, signal)).preview,
    ...SNAPSHOT,
  });
  const apply = useMutation({
    mutationFn: (shown: RulePreview) =>
      post<Applied>(path, {
        ...body,
        confirmed: { archive: shown.archive.selected, delete: shown.delete.selected },
      }),
    onSuccess({ applied }) {
      void refresh();
      if (!isRemoval) onAdded();
      const { sessions } = applied.archive;
      notice.set({
        text: sessions.length > 0 ? `${done}, and archived ${sessionCount(sessions)}.` : `${done}.`,
      });
      if (applied.delete.sessions.length === 0) onClose();
    },
  });

  if (apply.data) {
    return (
      <Dialog key="report" title={done} onClose={onClose} buttons={<Button onClick={onClose}>Done</Button>}>
        <DeletionReport {...apply.data} plan={apply.data.applied.delete} />
      </Dialog>
    );
  }

  const shown = preview.data;
  const doomed = shown?.delete.sessions ?? [];
  const buttons = (
    <>
      <Button disabled={apply.isPending} onClick={onClose}>
        Cancel
      </Button>
      {shown && (
        <Button
          kind={doomed.length > 0 ? "danger" : "primary"}
          disabled={apply.isPending}
          onClick={() => apply.mutate(shown)}
        >
          {doomed.length > 0 ? `${verb} and delete ${sessionCount(doomed)}` : `${verb} the rule`}
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={`${verb} this rule?`} onClose={onClose} isLocked={apply.isPending} buttons={buttons}>
      <p className="rule-terms">
        <strong>{ACTION_NAMES[change.action]}</strong> {describeMatch(change.filters)}.{" "}
        <span className="muted">
          {isRemoval ? "What it did stays done." : "It applies now, and at every sync from now on."}
        </span>
      </p>
      <ErrorNote error={preview.error ?? apply.error} />
      {preview.isPending && <Loading text="Working out what would change…" />}
      {shown && <Effects {...shown} />}
    </Dialog>
  );
}
