import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { cache } from "./data/cache.ts";
import { takeTokenFromAddress } from "./data/token.ts";
import { App } from "./shell/app.tsx";
import { applyTheme } from "./shell/theme.ts";

takeTokenFromAddress();
applyTheme();
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
