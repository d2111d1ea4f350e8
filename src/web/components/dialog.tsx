import { type ReactNode, useLayoutEffect, useRef } from "react";

interface ModalProps {
  label: string;
  className: string;
  onClose: () => void;
  /** While a change is under way, so that its outcome is not missed. */
  isLocked?: boolean;
  children: ReactNode;
}

/** The browser's own modal, which traps the focus and gives it back. */
export function Modal({ label, className, onClose, isLocked, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={label}
      closedby={isLocked ? "none" : "any"}
      onCancel={(event) => isLocked && event.preventDefault()}
      onClose={onClose}
    >
      {children}
    </dialog>
  );
}

interface DialogProps extends Omit<ModalProps, "label" | "className"> {
  title: string;
  buttons: ReactNode;
}

export function Dialog({ title, buttons, children, ...modal }: DialogProps) {
  return (
    <Modal label={title} className="dialog" {...modal}>
      <h2>{title}</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and takes the first focus so that Enter confirms nothing */}
      <div className="dialog-body" tabIndex={0}>
        {children}
      </div>
      <div className="dialog-buttons">{buttons}</div>
    </Modal>
  );
}
