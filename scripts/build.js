// Makes dist/ from src/, in any state of a clone. npm runs it as `prepare`, and before `start` and `test`.
import { execSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

const STANDARD_ERROR = 2;

function run(command) {
  try {
    // Standard output belongs to the command that called, such as npm pack, which prints the tarball's name there.
    execSync(command, { stdio: ["ignore", STANDARD_ERROR, STANDARD_ERROR] });
  } catch ({ status }) {
    process.exit(status || 1);
  }
}

function compile() {
  run("tsc");
  // Not by emptying dist/ first: a server may be running from it.
  for (const name of readdirSync("dist", { recursive: true })) {
    const source = join("src", name.replace(/\.(?:d\.ts|js)$/, ".ts"));
    if (!existsSync(source)) rmSync(join("dist", name), { recursive: true, force: true });
  }
  chmodSync("dist/cli.js", 0o755);
}

const hasCompiler = existsSync("node_modules/.package-lock.json") && existsSync("node_modules/typescript");
const { npm_command: command, npm_config_global: isGlobal } = process.env;
const omitsCompiler = ["ci", "install"].includes(command) && !isGlobal && existsSync("node_modules/.package-lock.json");

if (hasCompiler) compile();
// This runs `prepare`, and so compiles. npm would hand on the flags of the command that called.
else if (!omitsCompiler) run("npm ci --include=dev --no-global --no-dry-run --prefix .");
else if (!existsSync("dist/cli.js")) {
  console.error("Imago cannot be built without its devDependencies. Run: npm ci --include=dev && npm prune --omit=dev");
  process.exitCode = 1;
}
