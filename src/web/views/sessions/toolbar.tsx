import { plural, withCommas } from "../../../format.ts";
import { Button } from "../../components/button.tsx";
import type { ListSelection } from "./use-selection.ts";

interface Props {
  total: number;
  selection: ListSelection;
  isArchived: boolean;
  onArchive: () => void;
  onDelete: () => void;
}

export function ListToolbar({ total, selection, isArchived, onArchive, onDelete }: Props) {
  const count = selection.ids.size;
  const isSome = count > 0 && count < total;
  return (
    <div className={count > 0 ? "list-toolbar selecting" : "list-toolbar"}>
      <label className="row-check">
        <input
          type="checkbox"
          aria-label="Select all matching"
          checked={count >= total}
          ref={(input) => {
            if (input) input.indeterminate = isSome;
          }}
          onChange={count > 0 ? selection.clear : selection.selectAll}
        />
      </label>
      <span className="list-count" role="status">
        {count > 0 ? `${withCommas(count)} selected` : plural(total, "session")}
      </span>
      {isSome && (
        <Button kind="quiet" className="select-all" onClick={selection.selectAll}>
          Select all {withCommas(total)} <span className="optional">matching</span>
        </Button>
      )}
      {count > 0 ? (
        <div className="buttons">
          <Button icon="archive" className="shrinks" onClick={onArchive}>
            {isArchived ? "Unarchive" : "Archive"}
          </Button>
          <Button icon="trash" className="shrinks" onClick={onDelete}>
            Delete…
          </Button>
        </div>
      ) : (
        <div className="list-columns" aria-hidden="true">
          <span className="row-number optional">Messages</span>
          <span className="row-number optional">Cost</span>
          <span className="row-date">Started</span>
        </div>
      )}
    </div>
  );
}
