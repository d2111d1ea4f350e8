import type { ReactNode } from "react";
import type { IconName } from "../components/icon.tsx";
import { CredentialsView } from "../views/credentials/credentials.tsx";
import { RulesView } from "../views/rules/rules.tsx";
import { SearchView } from "../views/search/search.tsx";
import { SessionsView } from "../views/sessions/sessions.tsx";
import { StorageView } from "../views/storage/storage.tsx";
import { TombstonesView } from "../views/tombstones/tombstones.tsx";
import { UsageView } from "../views/usage/usage.tsx";

interface View {
  path: string;
  name: string;
  icon: IconName;
  content: ReactNode;
}

/** In the order of the sidebar and of the number keys. */
export const VIEWS: View[] = [
  { path: "/", name: "Sessions", icon: "sessions", content: <SessionsView key="visible" /> },
  { path: "/search", name: "Search", icon: "search", content: <SearchView /> },
  { path: "/usage", name: "Usage", icon: "usage", content: <UsageView /> },
  {
    path: "/archived",
    name: "Archived",
    icon: "archive",
    content: <SessionsView key="archived" isArchived />,
  },
  { path: "/storage", name: "Storage", icon: "storage", content: <StorageView /> },
  { path: "/rules", name: "Rules", icon: "rules", content: <RulesView /> },
  { path: "/credentials", name: "Credentials", icon: "key", content: <CredentialsView /> },
  { path: "/tombstones", name: "Tombstones", icon: "tombstone", content: <TombstonesView /> },
];
