import type { ComponentProps } from "react";
import { Icon, type IconName } from "./icon.tsx";

interface Props extends ComponentProps<"button"> {
  kind?: "plain" | "quiet" | "primary" | "danger";
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
}

export function Button({ kind = "plain", icon, label, className = "", children, ...rest }: Props) {
  const classes = `button ${kind} ${children ? "" : "square"} ${className}`;
  return (
    <button type="button" className={classes} aria-label={label} title={label} {...rest}>
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
    </button>
  );
}
