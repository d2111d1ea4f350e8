import { Component, type ReactNode } from "react";
import { Failure } from "../components/states.tsx";

/** Keeps a fault in one view from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state = { error: null };

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Failure query={{ error, refetch: () => this.setState({ error: null }) }} />;
  }
}
