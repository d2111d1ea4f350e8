// npm runs this, under Node, before it packs the package or installs it from git.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_config_global, npm_config_global_prefix, npm_package_name, npm_package_resolved } = process.env;

// Installing the build tools runs this script again, which then builds.
const command = existsSync("node_modules/bun")
  ? "npm run build"
  : "npm ci --include=dev --global=false --location=project --dry-run=false";
execSync(command, { stdio: ["ignore", process.stderr, "inherit"] });

// With `npm install -g git+…`, npm 10 and 11 pass `-g` on to the install in their temporary clone.
// That leaves a link to the clone where the package is about to be unpacked.
if (npm_config_global === "true" && npm_package_resolved?.includes("git-clone")) {
  const installed = join(npm_config_global_prefix, "lib", "node_modules", npm_package_name);
  if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
